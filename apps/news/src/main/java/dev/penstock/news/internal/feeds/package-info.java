/** The feeds set: each feed's settings, schedule and seen items. */
@NullMarked
package dev.penstock.news.internal.feeds;

import org.jspecify.annotations.NullMarked;
