package dev.penstock.bench;

/**
 * Marks a picocli {@code @Command} as a benchmark or a fault run. Name the class, which needs a
 * public constructor, in {@code META-INF/services/dev.penstock.bench.Benchmark}.
 */
public interface Benchmark {}
