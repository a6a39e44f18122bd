/** Compares the pipelines with what an earlier version has left in the namespace. */
@NullMarked
package dev.penstock.pipe.internal.deploy;

import org.jspecify.annotations.NullMarked;
