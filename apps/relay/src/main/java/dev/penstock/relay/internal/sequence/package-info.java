/** The pipe set that numbers each channel's messages and keeps the last N. */
@NullMarked
package dev.penstock.relay.internal.sequence;

import org.jspecify.annotations.NullMarked;
