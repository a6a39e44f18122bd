/** Finds and downloads reports. */
@NullMarked
package dev.penstock.reports.internal.collect;

import org.jspecify.annotations.NullMarked;
