/** The relay as an application of a node: its settings, and the wiring of its parts. */
@NullMarked
package dev.penstock.relay.internal;

import org.jspecify.annotations.NullMarked;
