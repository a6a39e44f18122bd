package dev.penstock.pipe.internal.state;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stores that the library keeps for its pipes. Their names are a stored format. */
public enum StoreKind {
  PENDING("pending calls"),
  SPLITS("unfinished splits"),
  MERGES("open merges"),
  TIMERS("timers"),
  DEAD_LETTERS("dead letters"),
  /** Steps that wait for a serde's service to come back. */
  STALLED("steps that wait for a serde"),
  JOBS("jobs"),
  THROTTLES,
  CURSORS,
  /** When repeating calls were last made, as far as that has been saved. */
  CALL_TIMES,
  /** The inputs of splits whose parts have become dead letters. */
  FAILED_INPUTS,
  /** How many dead letters refer to each of those inputs. */
  FAILED_COUNTS,
  PARTS,
  CLOSED,
  SWEEPS,
  DUE,
  EXPIRIES,
  REPLAYS,
  /** When each entry of a store with an expiry was last written. */
  WRITTEN,
  /** Those entries in the order of their age. */
  AGES,
  /** How far the entries that are older than the store's expiry setting have been given a time. */
  DATED;

  private final @Nullable String work;

  StoreKind() {
    this(null);
  }

  StoreKind(@Nullable String work) {
    this.work = work;
  }

  /** Returns the kind of a store named {@code <pipe>.<kind>}. A user's store has none. */
  public static Optional<StoreKind> of(String storeName) {
    return Arrays.stream(values()).filter(kind -> storeName.endsWith("." + kind)).findFirst();
  }

  /**
   * Says what would be lost if such a store were left behind. It is empty for a store that matters
   * only together with another.
   */
  public Optional<String> work() {
    return Optional.ofNullable(work);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
