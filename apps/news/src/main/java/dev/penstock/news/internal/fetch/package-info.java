/** The fetch set, which downloads and parses feeds and reports the results to the feeds set. */
@NullMarked
package dev.penstock.news.internal.fetch;

import org.jspecify.annotations.NullMarked;
