/** A set's one Streams store, divided into named stores by key prefix, and the writes of a step. */
@NullMarked
package dev.penstock.pipe.internal.state;

import org.jspecify.annotations.NullMarked;
