/** Requests to servers that Penstock does not trust: guarded, and bounded in time and memory. */
@NullMarked
package dev.penstock.news.internal.http;

import org.jspecify.annotations.NullMarked;
