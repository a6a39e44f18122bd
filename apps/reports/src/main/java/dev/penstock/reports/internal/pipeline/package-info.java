/** The three pipe sets, and the work of each pipe. */
@NullMarked
package dev.penstock.reports.internal.pipeline;

import org.jspecify.annotations.NullMarked;
