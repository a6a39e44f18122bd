/** The news application: watches feeds and publishes each new item once. */
@NullMarked
package dev.penstock.news;

import org.jspecify.annotations.NullMarked;
