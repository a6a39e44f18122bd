/** How an application puts messages on channels. */
@NullMarked
package dev.penstock.relay;

import org.jspecify.annotations.NullMarked;
