package dev.penstock.node;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list in the HTTP API.
 *
 * @param next the {@code after} parameter that asks for the next page; null on the last
 */
public record Page<T>(List<T> items, @Nullable String next) {}
