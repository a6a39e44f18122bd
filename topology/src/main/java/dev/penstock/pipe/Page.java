package dev.penstock.pipe;

import java.util.List;
import java.util.Optional;

/**
 * One page of the results of a query.
 *
 * <pre>{@code
 * Page<DeadLetter> page = host.deadLetters().list(Selection.all(), "", 100).join();
 * if (page.next().isPresent()) {
 *   page = host.deadLetters().list(Selection.all(), page.next().get(), 100).join();
 * }
 * }</pre>
 *
 * @param next what to pass as {@code after} for more; absent on the last page
 * @param stale whether a standby answered because the partition's owner could not, so that the
 *     newest changes may be missing
 */
public record Page<T>(List<T> items, Optional<String> next, boolean stale) {}
