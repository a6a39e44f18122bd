package dev.penstock.pipe;

import java.util.List;
import java.util.Optional;

/**
 * Some of the answers to a query.
 *
 * @param next what to pass as {@code after} for more; absent on the last page
 * @param stale whether a standby answered for an owner that could not
 */
public record Page<T>(List<T> items, Optional<String> next, boolean stale) {}
