/** The index from which feeds are listed, filtered, counted and sorted. */
@NullMarked
package dev.penstock.news.internal.index;

import org.jspecify.annotations.NullMarked;
