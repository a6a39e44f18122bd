/** Real brokers and nodes under faults, and the checks of what their users saw. */
@NullMarked
package dev.penstock.bench.faults;

import org.jspecify.annotations.NullMarked;
