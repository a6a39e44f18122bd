/** Benchmarks and fault runs. Not shipped; {@code apps/bench/run} builds and starts them. */
@NullMarked
package dev.penstock.bench;

import org.jspecify.annotations.NullMarked;
