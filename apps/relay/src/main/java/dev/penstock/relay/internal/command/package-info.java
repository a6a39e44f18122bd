/** The {@code tail} and {@code token} commands. */
@NullMarked
package dev.penstock.relay.internal.command;

import org.jspecify.annotations.NullMarked;
