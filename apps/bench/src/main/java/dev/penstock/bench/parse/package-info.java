/** The speed of the feed parser. */
@NullMarked
package dev.penstock.bench.parse;

import org.jspecify.annotations.NullMarked;
