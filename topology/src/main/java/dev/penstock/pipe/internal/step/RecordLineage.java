package dev.penstock.pipe.internal.step;

import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.Lineage;
import dev.penstock.schemas.pipe.MergeClosure;
import dev.penstock.schemas.pipe.MergeReason;
import dev.penstock.schemas.pipe.PartStatus;
import dev.penstock.schemas.pipe.SplitPart;
import org.jspecify.annotations.Nullable;

/**
 * Says which job and which splits a record belongs to, so that a merge or an outlet knows when
 * nothing more will come. It travels in a header.
 *
 * <p>One part of a split can become several records, for example in a {@code flatMap}. Each of them
 * then carries a <i>share</i> of that part, and a merge adds the shares up.
 *
 * @param share the record stands for {@code 1 / share} of its part, or of its job if it is in no
 *     split
 * @param replayed whether that share was reported as failed before
 * @param partial whether an earlier merge closed with parts missing
 * @param part its place in the innermost split
 */
public record RecordLineage(
    @Nullable String job,
    PartStatus status,
    long share,
    boolean replayed,
    boolean partial,
    @Nullable String cause,
    @Nullable MergeOutcome merge,
    @Nullable Part part) {
  public static final String HEADER = "penstock.lineage";
  public static final RecordLineage NONE = ofJob(null);
  public static final long UNKNOWN = -1;

  /**
   * One part of a split.
   *
   * @param key the key that was split
   * @param total the number of parts, which only the last part knows; {@link #UNKNOWN} on the
   *     others, and 0 if there are no parts because the split was empty, failed at once or was
   *     given a report
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Part(
      String split, byte @Nullable [] key, long index, long total, RecordLineage outer) {}

  public static RecordLineage ofJob(@Nullable String job) {
    return new RecordLineage(job, PartStatus.VALUE, 1, false, false, null, null, null);
  }

  /** Returns whether a merge or a job may be counting on this record. */
  public boolean counted() {
    return job != null || part != null;
  }

  public RecordLineage reporting(PartStatus other, @Nullable String why) {
    return new RecordLineage(job, other, share, replayed, partial, why, merge, part);
  }

  public RecordLineage dividedBy(int ways) {
    return ways == 1 || !counted()
        ? this
        : new RecordLineage(
            job, status, Math.multiplyExact(share, ways), replayed, partial, cause, merge, part);
  }

  public RecordLineage replaying() {
    return counted()
        ? new RecordLineage(job, status, share, true, partial, cause, merge, part)
        : this;
  }

  /** Returns the lineage of one part of this record. */
  public RecordLineage entering(String split, byte @Nullable [] key, long index, long total) {
    Part inner = new Part(split, key, index, total, this);
    return new RecordLineage(job, status, 1, false, false, cause, merge, inner);
  }

  public RecordLineage merged(MergeOutcome outcome) {
    return new RecordLineage(
        job, status, share, replayed, partial || outcome.partial(), null, outcome, part);
  }

  /** Returns this lineage without its splits, for a record that has no merge ahead of it. */
  public RecordLineage withoutSplits() {
    return job == null && merge == null
        ? NONE
        : new RecordLineage(job, status, 1, false, partial, null, merge, null);
  }

  /**
   * Returns the id of the outermost split, which all its parts share. Outside a split, it returns
   * the job's id.
   */
  public @Nullable String rootId() {
    if (part == null) {
      return job;
    }
    return part.outer().part() == null ? part.split() : part.outer().rootId();
  }

  public boolean isBlank() {
    return !counted() && merge == null;
  }

  public byte[] toBytes() {
    return Codec.LINEAGE.write(toAvro());
  }

  public static RecordLineage fromBytes(byte[] bytes) {
    return of(Codec.LINEAGE.read(bytes));
  }

  private Lineage toAvro() {
    return new Lineage(
        job,
        status,
        share,
        replayed,
        partial,
        cause,
        merge == null
            ? null
            : new MergeClosure(
                MergeReason.valueOf(merge.reason().name()),
                merge.parts(),
                merge.missing(),
                merge.partial()),
        part == null
            ? null
            : new SplitPart(
                part.split(),
                Codec.bufferOrNull(part.key()),
                part.index(),
                part.total(),
                part.outer().toAvro()));
  }

  private static RecordLineage of(Lineage lineage) {
    MergeClosure merge = lineage.getMerge();
    SplitPart part = lineage.getSplit();
    return new RecordLineage(
        lineage.getJob(),
        lineage.getStatus(),
        lineage.getShare(),
        lineage.getReplayed(),
        lineage.getPartial(),
        lineage.getCause(),
        merge == null
            ? null
            : new MergeOutcome(
                MergeOutcome.Reason.valueOf(merge.getReason().name()),
                merge.getParts(),
                merge.getMissing(),
                merge.getPartial()),
        part == null
            ? null
            : new Part(
                part.getId(),
                Codec.bytesOrNull(part.getKey()),
                part.getIndex(),
                part.getTotal(),
                of(part.getOuter())));
  }
}
