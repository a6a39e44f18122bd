/** Finds the chapter in which the management discusses the year. */
@NullMarked
package dev.penstock.reports.internal.chapter;

import org.jspecify.annotations.NullMarked;
