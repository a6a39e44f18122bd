/** Reads RSS, Atom and JSON Feed documents, damaged ones included. Nothing here does any I/O. */
@NullMarked
package dev.penstock.news.internal.parse;

import org.jspecify.annotations.NullMarked;
