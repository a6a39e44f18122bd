/** The embedded Kafka broker. */
@NullMarked
package dev.penstock.broker;

import org.jspecify.annotations.NullMarked;
