/**
 * The values that all parts of the relay share: channel names, globs, messages, cursors and
 * permissions.
 */
@NullMarked
package dev.penstock.relay.internal.channel;

import org.jspecify.annotations.NullMarked;
