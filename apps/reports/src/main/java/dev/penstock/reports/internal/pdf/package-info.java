/** Turns a PDF into pages and segments of text. */
@NullMarked
package dev.penstock.reports.internal.pdf;

import org.jspecify.annotations.NullMarked;
