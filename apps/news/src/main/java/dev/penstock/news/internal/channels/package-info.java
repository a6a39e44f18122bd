/** Puts items on the relay's channels. */
@NullMarked
package dev.penstock.news.internal.channels;

import org.jspecify.annotations.NullMarked;
