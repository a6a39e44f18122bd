/** Local publishers of made-up news, for {@code penstock demo}. */
@NullMarked
package dev.penstock.news.internal.demo;

import org.jspecify.annotations.NullMarked;
