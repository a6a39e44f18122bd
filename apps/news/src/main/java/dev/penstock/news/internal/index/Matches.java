package dev.penstock.news.internal.index;

import java.util.List;

/**
 * One partition's answer to a {@link FeedQuery}.
 *
 * @param first the first feeds after the query's position, up to its limit and in any order
 * @param total how many feeds pass the filter
 * @param more whether other feeds follow those given
 */
public record Matches(List<Match> first, long total, boolean more) {
  /** A feed's position, and its record in Avro. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Match(Position position, byte[] feed) {}
}
