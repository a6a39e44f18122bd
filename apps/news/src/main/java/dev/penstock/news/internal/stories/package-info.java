/** Groups the items that different feeds publish about one event. */
@NullMarked
package dev.penstock.news.internal.stories;

import org.jspecify.annotations.NullMarked;
