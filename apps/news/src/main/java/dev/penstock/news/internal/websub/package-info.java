/** The subscriber's side of WebSub: it sends requests to hubs, and receives their callbacks. */
@NullMarked
package dev.penstock.news.internal.websub;

import org.jspecify.annotations.NullMarked;
