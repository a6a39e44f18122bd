/** Reads stores and dead letters from whichever instances hold them. */
@NullMarked
package dev.penstock.pipe.internal.query;

import org.jspecify.annotations.NullMarked;
