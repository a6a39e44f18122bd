/** The pipe library beside Kafka Streams written by hand, and beside parallel-consumer. */
@NullMarked
package dev.penstock.bench.pipes;

import org.jspecify.annotations.NullMarked;
