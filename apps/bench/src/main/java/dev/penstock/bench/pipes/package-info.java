/** The pipe library beside Kafka Streams written by hand, parallel-consumer and Flink. */
@NullMarked
package dev.penstock.bench.pipes;

import org.jspecify.annotations.NullMarked;
