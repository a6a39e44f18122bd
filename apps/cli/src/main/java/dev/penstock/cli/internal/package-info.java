/** The commands that inspect a running cluster and give it jobs. */
@NullMarked
package dev.penstock.cli.internal;

import org.jspecify.annotations.NullMarked;
