/** The values that every part shares: names, globs, messages and cursors. */
@NullMarked
package dev.penstock.relay.internal.channel;

import org.jspecify.annotations.NullMarked;
