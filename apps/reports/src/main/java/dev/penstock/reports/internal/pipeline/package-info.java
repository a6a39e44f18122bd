/** The report pipeline, and the work that each of its pipes does. */
@NullMarked
package dev.penstock.reports.internal.pipeline;

import org.jspecify.annotations.NullMarked;
