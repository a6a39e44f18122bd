/** The content-addressed folder that holds what is too big for Kafka. */
@NullMarked
package dev.penstock.reports.internal.folder;

import org.jspecify.annotations.NullMarked;
