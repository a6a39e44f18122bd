package dev.penstock.node;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list in the HTTP API.
 *
 * <pre>{@code
 * call.reply(200, new Page<>(items, hasMore ? lastId : null));
 * }</pre>
 *
 * @param next the {@code after} parameter that asks for the next page, or null on the last page
 */
public record Page<T>(List<T> items, @Nullable String next) {}
