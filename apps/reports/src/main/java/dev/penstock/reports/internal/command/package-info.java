/**
 * The command {@code penstock reports}: its options, the job that it runs, and its output formats.
 */
@NullMarked
package dev.penstock.reports.internal.command;

import org.jspecify.annotations.NullMarked;
