/** Chooses the topic of an item. */
@NullMarked
package dev.penstock.news.internal.topics;

import org.jspecify.annotations.NullMarked;
