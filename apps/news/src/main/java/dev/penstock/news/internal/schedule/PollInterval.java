package dev.penstock.news.internal.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;

/**
 * Computes how long to wait before a feed's next poll. It uses the times at which items arrived,
 * because the dates in feeds are often wrong. In each method, {@code random} is a number from 0 to
 * 1, which supplies the jitter.
 */
public final class PollInterval {
  private static final int POLLS_PER_ITEM = 6;
  private static final double JITTER = 0.1;
  private static final int MAX_DOUBLINGS = 40;

  private static final int DATED_ITEMS = 5;

  private PollInterval() {}

  /**
   * Estimates the time between a feed's items from the dates of its newest, in epoch seconds. It
   * returns zero if there are too few. Dates can be wrong, so this serves only to limit a
   * publisher's hint until items have been seen to arrive.
   */
  public static Duration datedGap(LongStream dates, Instant now) {
    long[] ages =
        dates
            .map(date -> now.getEpochSecond() - date)
            .filter(age -> age >= 0)
            .sorted()
            .limit(DATED_ITEMS)
            .toArray();
    return ages.length < 2
        ? Duration.ZERO
        : Duration.ofSeconds(ages[ages.length - 1]).dividedBy(ages.length);
  }

  /**
   * Updates the estimate of the time between a feed's items, after {@code items} new ones arrived
   * within {@code elapsed}. The mean is geometric, so that one quiet night does not slow the
   * polling of a busy feed in the morning.
   *
   * @param gap the estimate so far, or zero if there is none
   */
  public static Duration postingGap(Duration gap, Duration elapsed, int items) {
    double latest = Math.max(1, (double) elapsed.toMillis() / items);
    return Duration.ofMillis(
        Math.round(gap.isZero() ? latest : Math.sqrt(gap.toMillis() * latest)));
  }

  /**
   * Returns the wait after a successful poll.
   *
   * @param quiet the time since the last new item
   * @param hint the shortest wait that the publisher asks for
   */
  public static Duration afterSuccess(
      IntervalBounds bounds, Duration postingGap, Duration quiet, Duration hint, double random) {
    double wanted = (double) Math.max(postingGap.toMillis(), quiet.toMillis()) / POLLS_PER_ITEM;
    return withJitter(wanted, Math.max(hint.toMillis(), bounds.min().toMillis()), bounds, random);
  }

  /** Returns the wait after {@code failures} failed polls in a row. */
  public static Duration afterFailure(IntervalBounds bounds, int failures, double random) {
    long least = bounds.min().toMillis();
    double wanted = Math.scalb((double) least, Math.min(failures - 1, MAX_DOUBLINGS));
    return withJitter(wanted, least, bounds, random);
  }

  // The range of the jitter is fitted to the bounds before a value is drawn. Clamping the value
  // afterwards would give many feeds exactly the same wait, and they would be polled together.
  private static Duration withJitter(
      double wanted, long least, IntervalBounds bounds, double random) {
    double most = bounds.max().toMillis();
    double floor = Math.min((double) least, most);
    double high = Math.min(most, Math.max(wanted, floor) * (1 + JITTER));
    double low = Math.max(floor, Math.min(wanted, most) * (1 - JITTER));
    return Duration.ofMillis(Math.round(low + random * (high - low)));
  }
}
