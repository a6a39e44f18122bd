/** Brokers, processes and data for integration tests. */
@NullMarked
package dev.penstock.testing;

import org.jspecify.annotations.NullMarked;
