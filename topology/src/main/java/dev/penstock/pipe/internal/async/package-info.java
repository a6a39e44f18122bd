/** Runs a call pipe as one step of the user's own Kafka Streams topology. */
@NullMarked
package dev.penstock.pipe.internal.async;

import org.jspecify.annotations.NullMarked;
