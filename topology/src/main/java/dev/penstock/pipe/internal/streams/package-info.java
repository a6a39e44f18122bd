/** Runs one set on Kafka Streams, with clients that add the fence and the gate. */
@NullMarked
package dev.penstock.pipe.internal.streams;

import org.jspecify.annotations.NullMarked;
