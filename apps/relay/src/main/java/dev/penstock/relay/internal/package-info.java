/** Defines the relay's settings, and connects its parts on a node. */
@NullMarked
package dev.penstock.relay.internal;

import org.jspecify.annotations.NullMarked;
