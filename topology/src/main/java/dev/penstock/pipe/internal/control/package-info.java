/** Pauses pipes and changes their limits while they run. */
@NullMarked
package dev.penstock.pipe.internal.control;

import org.jspecify.annotations.NullMarked;
