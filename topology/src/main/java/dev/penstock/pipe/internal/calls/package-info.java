/** Runs calls off the stream thread, and decides which may start. It never touches the store. */
@NullMarked
package dev.penstock.pipe.internal.calls;

import org.jspecify.annotations.NullMarked;
