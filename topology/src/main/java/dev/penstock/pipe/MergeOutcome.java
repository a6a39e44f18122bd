package dev.penstock.pipe;

/**
 * How a merge closed.
 *
 * <pre>{@code
 * merged.mapWithInfo("quote", (cents, info) -> new Quote(cents, info.mergeOutcome().orElseThrow().partial()));
 * }</pre>
 *
 * @param parts how many values went into the result
 * @param missing how many expected parts failed or never came; at least 1 when the deadline passed
 *     before their number was known
 * @param partial whether anything is missing from this result, or from one merged into it
 */
public record MergeOutcome(Reason reason, long parts, long missing, boolean partial) {
  /** The condition that was met. */
  public enum Reason {
    COMPLETE,
    COUNT,
    PREDICATE,
    WINDOW,
    DEADLINE
  }
}
