/** Keeps users' views of stores up to date, and takes queries to them. */
@NullMarked
package dev.penstock.pipe.internal.views;

import org.jspecify.annotations.NullMarked;
