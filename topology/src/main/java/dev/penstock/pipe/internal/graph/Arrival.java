package dev.penstock.pipe.internal.graph;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.Route;
import dev.penstock.pipe.Target;
import org.jspecify.annotations.Nullable;

/**
 * What is known, when a pipeline is built, about the records that reach a pipe by one path.
 *
 * @param inJob whether they belong to a job
 * @param unmerged how they reached the innermost split that is not merged yet, if there is one
 * @param partsTogether whether all the parts of their outermost split are in one partition
 * @param rekeyed whether their key may differ from the one with which they entered the pipeline
 * @param keysSpreadBy the pipe or route that can spread the records of one key over several
 *     partitions, or null if they are in one
 */
public record Arrival(
    boolean inJob,
    @Nullable Arrival unmerged,
    boolean partsTogether,
    boolean rekeyed,
    @Nullable String keysSpreadBy) {
  /** Records that come from outside the pipeline, partitioned by key. */
  public static final Arrival OUTSIDE = new Arrival(false, null, true, false, null);

  /** The records of an inlet, each of which has its job's id as its key. */
  public static final Arrival JOB = new Arrival(true, null, true, false, null);

  /** Returns how many splits the records have passed that are not merged yet. */
  public int splits() {
    return unmerged == null ? 0 : unmerged.splits() + 1;
  }

  public Arrival rekeyedBy(String pipe) {
    return new Arrival(inJob, unmerged, partsTogether, true, "the new keys of '" + pipe + "'");
  }

  public Arrival split() {
    return new Arrival(inJob, this, unmerged == null || partsTogether, rekeyed, keysSpreadBy);
  }

  /** Returns how the result of merging these parts leaves. It has the key that was split. */
  public Arrival mergedBy(String pipe) {
    Arrival whole = requireNonNull(unmerged);
    boolean together = inJob ? !whole.rekeyed : !rekeyed && keysSpreadBy == null;
    return new Arrival(
        inJob, whole.unmerged, true, whole.rekeyed, together ? null : "the merge '" + pipe + "'");
  }

  /** Returns how the result of merging these records by key leaves. It belongs to no job. */
  public Arrival mergedByKey() {
    return new Arrival(false, null, true, rekeyed, keysSpreadBy);
  }

  /** Returns how the records arrive once they have been sent to {@code target}. */
  public Arrival routedTo(Target<?> target) {
    Route<?> route = target.route();
    if (route instanceof Route.SamePartition) {
      return this;
    }
    boolean byJob = route instanceof Route.ByJob;
    boolean byKey =
        route instanceof Route.ByKey || (byJob && (inJob ? !rekeyed : unmerged == null));
    return new Arrival(
        inJob, unmerged, byJob, rekeyed, byKey ? null : "the route to '" + target + "'");
  }
}
