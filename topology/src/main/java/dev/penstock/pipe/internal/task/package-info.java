/** One partition of a set as a Streams processor: its steps, its dead letters and its topology. */
@NullMarked
package dev.penstock.pipe.internal.task;

import org.jspecify.annotations.NullMarked;
