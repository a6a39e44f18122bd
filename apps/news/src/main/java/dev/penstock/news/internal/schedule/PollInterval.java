package dev.penstock.news.internal.schedule;

import java.time.Duration;

/**
 * How long to wait before a feed's next poll. It goes by when items were seen to arrive, never by
 * the dates that they claim. {@code chance} is a random number from 0 to 1.
 */
public final class PollInterval {
  private static final int POLLS_PER_ITEM = 6;
  private static final double JITTER = 0.1;
  private static final int MAX_DOUBLINGS = 40;

  private PollInterval() {}

  /**
   * Returns the usual time between a feed's items, now that {@code items} more came in {@code
   * elapsed}. The mean is geometric, so that one quiet night does not slow a busy feed's morning.
   *
   * @param gap the estimate so far; zero if there is none
   */
  public static Duration postingGap(Duration gap, Duration elapsed, int items) {
    double latest = Math.max(1, (double) elapsed.toMillis() / items);
    return Duration.ofMillis(
        Math.round(gap.isZero() ? latest : Math.sqrt(gap.toMillis() * latest)));
  }

  /**
   * Returns the wait after a good poll.
   *
   * @param quiet the time since the last new item
   * @param hint the least wait that the publisher asks for
   */
  public static Duration afterSuccess(
      IntervalBounds bounds, Duration postingGap, Duration quiet, Duration hint, double random) {
    double wanted = (double) Math.max(postingGap.toMillis(), quiet.toMillis()) / POLLS_PER_ITEM;
    return withJitter(wanted, Math.max(hint.toMillis(), bounds.min().toMillis()), bounds, random);
  }

  /** Returns the wait after {@code failures} bad polls in a row. */
  public static Duration afterFailure(IntervalBounds bounds, int failures, double random) {
    long least = bounds.min().toMillis();
    double wanted = Math.scalb((double) least, Math.min(failures - 1, MAX_DOUBLINGS));
    return withJitter(wanted, least, bounds, random);
  }

  // The window is moved inside the bounds, not cut off by them, or feeds would bunch up there.
  private static Duration withJitter(
      double wanted, long least, IntervalBounds bounds, double random) {
    double most = bounds.max().toMillis();
    double floor = Math.min((double) least, most);
    double high = Math.min(most, Math.max(wanted, floor) * (1 + JITTER));
    double low = Math.max(floor, Math.min(wanted, most) * (1 - JITTER));
    return Duration.ofMillis(Math.round(low + random * (high - low)));
  }
}
