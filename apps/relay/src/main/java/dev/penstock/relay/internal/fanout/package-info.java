/** Hands each batch of new messages to the subscribers on every event loop. */
@NullMarked
package dev.penstock.relay.internal.fanout;

import org.jspecify.annotations.NullMarked;
