/** {@code penstock parse}: shows what the parsers make of a file. */
@NullMarked
package dev.penstock.news.internal.inspect;

import org.jspecify.annotations.NullMarked;
