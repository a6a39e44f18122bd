/** A pipeline as data: its sets and pipes, and the checks that it must pass. */
@NullMarked
package dev.penstock.pipe.internal.graph;

import org.jspecify.annotations.NullMarked;
