/** Kafka serdes for Avro records and JSON. */
@NullMarked
package dev.penstock.serdes;

import org.jspecify.annotations.NullMarked;
