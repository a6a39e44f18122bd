package dev.penstock.news.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.node.Json;
import java.util.List;

/**
 * What an import has done.
 *
 * @param feeds how many different feeds the list has
 * @param added how many of them are new
 * @param changed how many were already there, and have other settings now
 * @param changes the first of those
 * @param skipped the invalid entries
 * @param warnings what was not used, such as a column or part of a repeat
 */
public record ImportSummary(
    int feeds,
    int added,
    int changed,
    List<ChangedFeed> changes,
    List<BadEntry> skipped,
    List<BadEntry> warnings) {
  private static final int MAX_CHANGES = 100;

  /** A feed that an import has changed. */
  public record ChangedFeed(String id, String url, List<SettingChange> changes) {}

  /** Returns the summary of a list none of whose feeds has been imported yet. */
  public static ImportSummary before(CheckedList list) {
    return new ImportSummary(0, 0, 0, List.of(), list.skipped(), list.warnings());
  }

  /**
   * Reads a node's reply to a batch of checked entries. The node may be of another release.
   *
   * @param batch the entries that were sent, one to a line
   */
  public static ImportSummary read(JsonNode reply, List<CheckedList.Entry> batch) {
    return new ImportSummary(
        reply.path("feeds").asInt(),
        reply.path("added").asInt(reply.path("feeds").asInt()),
        reply.path("changed").asInt(),
        reply
            .path("changes")
            .valueStream()
            .map(feed -> Json.mapper().convertValue(feed, ChangedFeed.class))
            .toList(),
        List.of(),
        reply
            .path("warnings")
            .valueStream()
            .map(
                warning ->
                    new BadEntry(
                        batch.get(warning.path("line").asInt() - 1).line(),
                        warning.path("problem").asText()))
            .toList());
  }

  /** Adds the feeds of another batch of the same list. */
  public ImportSummary plus(ImportSummary batch) {
    return new ImportSummary(
        feeds + batch.feeds,
        added + batch.added,
        changed + batch.changed,
        Streams.concat(changes.stream(), batch.changes.stream()).limit(MAX_CHANGES).toList(),
        skipped,
        Streams.concat(warnings.stream(), batch.warnings.stream()).toList());
  }
}
