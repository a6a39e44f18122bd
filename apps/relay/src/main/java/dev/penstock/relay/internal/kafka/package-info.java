/** A relay's traffic with Kafka: publishes out, the channel topics in. */
@NullMarked
package dev.penstock.relay.internal.kafka;

import org.jspecify.annotations.NullMarked;
