/** Stores PDFs and their text on disk, because they are too large for Kafka records. */
@NullMarked
package dev.penstock.reports.internal.folder;

import org.jspecify.annotations.NullMarked;
