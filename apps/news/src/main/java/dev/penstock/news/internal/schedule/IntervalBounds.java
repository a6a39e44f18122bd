package dev.penstock.news.internal.schedule;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The bounds of the time between two polls of a feed. */
public record IntervalBounds(Duration min, Duration max) {
  public static final IntervalBounds DEFAULT =
      new IntervalBounds(Duration.ofMinutes(1), Duration.ofHours(6));

  /** The range in which a user may set either bound. */
  public static final IntervalBounds ALLOWED =
      new IntervalBounds(Duration.ofMillis(10), Duration.ofDays(365));

  public IntervalBounds {
    if (min.compareTo(max) > 0) {
      throw new IllegalArgumentException("The shortest interval is longer than the longest");
    }
  }

  /**
   * Replaces the bounds that are not null. If only one is given and it crosses the other, the other
   * moves to meet it.
   */
  public IntervalBounds with(@Nullable Duration newMin, @Nullable Duration newMax) {
    Duration upper = newMax != null ? newMax : newMin != null ? Comparators.max(max, newMin) : max;
    return new IntervalBounds(Comparators.min(newMin != null ? newMin : min, upper), upper);
  }

  /** Works like {@link #with}, for bounds in milliseconds, as a feed stores them. */
  public IntervalBounds withMillis(@Nullable Long newMin, @Nullable Long newMax) {
    return with(
        newMin == null ? null : Duration.ofMillis(newMin),
        newMax == null ? null : Duration.ofMillis(newMax));
  }

  public boolean contains(Duration interval) {
    return interval.compareTo(min) >= 0 && interval.compareTo(max) <= 0;
  }
}
