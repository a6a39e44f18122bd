/** Reads a report's company, year, revenue and net profit. */
@NullMarked
package dev.penstock.reports.internal.figures;

import org.jspecify.annotations.NullMarked;
