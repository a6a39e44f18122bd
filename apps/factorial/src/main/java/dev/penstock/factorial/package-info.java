/** The smallest pipeline: a split, a compute pipe and a merge. */
@NullMarked
package dev.penstock.factorial;

import org.jspecify.annotations.NullMarked;
