/** Finds the management's analysis, revenue and net profit in Chinese annual reports. */
@NullMarked
package dev.penstock.reports;

import org.jspecify.annotations.NullMarked;
