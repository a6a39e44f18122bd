/** The {@code penstock parse} command, which shows how Penstock reads a file. */
@NullMarked
package dev.penstock.news.internal.inspect;

import org.jspecify.annotations.NullMarked;
