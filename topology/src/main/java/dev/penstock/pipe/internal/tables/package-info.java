/** Keeps this instance's copy of each table. */
@NullMarked
package dev.penstock.pipe.internal.tables;

import org.jspecify.annotations.NullMarked;
