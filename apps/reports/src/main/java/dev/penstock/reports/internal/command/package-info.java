/** The reports command: its inputs, its job and its output. */
@NullMarked
package dev.penstock.reports.internal.command;

import org.jspecify.annotations.NullMarked;
