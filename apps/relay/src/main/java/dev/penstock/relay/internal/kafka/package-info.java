/** Connects a relay to Kafka: it sends clients' publishes, and consumes the channel topics. */
@NullMarked
package dev.penstock.relay.internal.kafka;

import org.jspecify.annotations.NullMarked;
