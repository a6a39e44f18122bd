package dev.penstock.pipe.internal.repeat;

import dev.penstock.pipe.CallSchedule;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.RepeatDefinition;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.views.ViewQueries;
import dev.penstock.schemas.pipe.ScheduleQuery;
import dev.penstock.schemas.pipe.ScheduleRow;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the owner of each partition about a repeating pipe's calls, and merges the answers. */
public record ScheduleQueries(PipeNode pipe, ClusterAccess cluster) implements CallSchedule {

  /** Returns the schedule of the pipe with this full name. */
  public static CallSchedule of(String name, List<PipeSet> sets, ClusterAccess cluster) {
    return sets.stream()
        .flatMap(set -> set.nodes().stream())
        .filter(
            node -> node.definition() instanceof RepeatDefinition && node.fullName().equals(name))
        .findFirst()
        .map(node -> new ScheduleQueries(node, cluster))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'" + name + "' does not repeat, so it has no schedule"));
  }

  @Override
  public CompletableFuture<Map<String, CallSchedule.Entry>> find(Collection<String> keys) {
    return ask(new ScheduleQuery(List.copyOf(keys), 0L, 0))
        .thenApply(
            found ->
                found.collect(
                    Collectors.toMap(
                        CallSchedule.Entry::key, entry -> entry, (first, second) -> first)));
  }

  @Override
  public CompletableFuture<List<CallSchedule.Entry>> dueBefore(Instant time, int limit) {
    return ask(new ScheduleQuery(List.of(), time.toEpochMilli(), limit))
        .thenApply(
            found ->
                found.sorted(Comparator.comparing(CallSchedule.Entry::due)).limit(limit).toList());
  }

  private CompletableFuture<Stream<CallSchedule.Entry>> ask(ScheduleQuery query) {
    return ViewQueries.askEachPartition(
            pipe.set(),
            pipe.storedName() + LocalSchedules.VIEW_SUFFIX,
            Codec.SCHEDULE_QUERY.write(query),
            Codec.SCHEDULE_REPLY::read,
            cluster)
        .thenApply(
            replies ->
                replies.stream()
                    .flatMap(reply -> reply.getRows().stream())
                    .map(ScheduleQueries::entry));
  }

  private static CallSchedule.Entry entry(ScheduleRow row) {
    return new CallSchedule.Entry(
        row.getKey(),
        CallSchedule.State.valueOf(row.getState()),
        Instant.ofEpochMilli(row.getDue()),
        Optional.of(row.getLastCall()).filter(time -> time > 0).map(Instant::ofEpochMilli),
        Optional.ofNullable(row.getThrottleKey()),
        Optional.ofNullable(Codec.bytesOrNull(row.getNote())),
        Optional.ofNullable(row.getProblem()));
  }
}
