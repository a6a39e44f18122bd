/** The subscriber's side of WebSub: requests to hubs, and their calls back. */
@NullMarked
package dev.penstock.news.internal.websub;

import org.jspecify.annotations.NullMarked;
