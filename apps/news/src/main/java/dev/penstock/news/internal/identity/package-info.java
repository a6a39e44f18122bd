/** Decides which of a document's items are new, edited or already seen. */
@NullMarked
package dev.penstock.news.internal.identity;

import org.jspecify.annotations.NullMarked;
