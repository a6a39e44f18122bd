/** Benchmarks of the pipelines that understand text. */
@NullMarked
package dev.penstock.bench.text;

import org.jspecify.annotations.NullMarked;
