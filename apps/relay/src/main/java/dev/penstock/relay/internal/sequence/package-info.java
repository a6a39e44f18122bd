/** The pipe set that numbers each channel's messages and trims its history. */
@NullMarked
package dev.penstock.relay.internal.sequence;

import org.jspecify.annotations.NullMarked;
