/** Keeps the schedule of repeating calls in memory, runs them, and answers queries about them. */
@NullMarked
package dev.penstock.pipe.internal.repeat;

import org.jspecify.annotations.NullMarked;
