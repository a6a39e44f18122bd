package dev.penstock.news.internal.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.news.internal.lists.FeedList;
import dev.penstock.news.internal.lists.FeedLists;
import dev.penstock.news.internal.lists.ListedFeed;
import dev.penstock.news.internal.lists.UnreadableListException;
import dev.penstock.node.Failure;
import dev.penstock.node.Json;
import dev.penstock.schemas.news.FeedSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A list of feeds whose entries have been checked as {@code POST /api/feeds} would check them.
 *
 * @param entries the valid entries, with those that have the same URL merged into the first
 * @param skipped the invalid entries, in the order of their lines
 * @param warnings the repeats that say something which could not be merged
 */
public record CheckedList(List<Entry> entries, List<BadEntry> skipped, List<BadEntry> warnings) {

  /**
   * A valid entry.
   *
   * @param json the body of a {@code POST /api/feeds}, as text because that takes the least memory
   */
  public record Entry(int line, String json) {
    public FeedSettings settings() {
      return FeedFields.toAdd(fields());
    }

    private ObjectNode fields() {
      try {
        return Json.mapper().readValue(json, ObjectNode.class);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static CheckedList of(byte[] file) throws UnreadableListException {
    FeedList list = FeedLists.read(file);
    Map<String, Entry> byUrl = new LinkedHashMap<>();
    List<BadEntry> skipped = new ArrayList<>(list.bad());
    List<BadEntry> warnings = new ArrayList<>(list.warnings());
    for (ListedFeed listed : list.feeds()) {
      ObjectNode fields = fields(listed);
      try {
        String url = FeedFields.toAdd(fields).getUrl();
        Entry entry = new Entry(listed.line(), fields.retain(FeedFields.NAMES).toString());
        byUrl.merge(
            url,
            entry,
            (first, repeat) ->
                merge(first, repeat, "this repeats the feed of line " + first.line(), warnings));
      } catch (IllegalArgumentException e) {
        skipped.add(new BadEntry(listed.line(), String.valueOf(e.getMessage())));
      }
    }
    skipped.sort(Comparator.comparingInt(BadEntry::line));
    if (byUrl.isEmpty()) {
      throw new UnreadableListException(
          skipped.isEmpty()
              ? (file.length == 0 ? "it is empty" : "it lists no feeds")
              : "no entry is a feed; line "
                  + skipped.get(0).line()
                  + ": "
                  + skipped.get(0).problem());
    }
    return new CheckedList(List.copyOf(byUrl.values()), skipped, warnings);
  }

  /**
   * Reads a file, or standard input if the path is {@code -}. If that fails, it throws a {@link
   * Failure} that names the file.
   */
  public static CheckedList read(Path file) {
    String refusal = "Cannot read the feed list " + file + ": ";
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      return of(in.readNBytes(FeedLists.MAX_BYTES + 1));
    } catch (NoSuchFileException e) {
      throw new Failure(refusal + "there is no such file. Check its path.", e);
    } catch (AccessDeniedException e) {
      throw new Failure(refusal + "permission denied. Make it readable to this user.", e);
    } catch (IOException e) {
      throw new Failure(refusal + e.getMessage() + ". Name an OPML file or a list of URLs.", e);
    } catch (UnreadableListException e) {
      throw new Failure(refusal + e.getMessage() + ".", e);
    }
  }

  /**
   * Merges the entries that name one feed by different URLs, such as those before and after a move.
   *
   * @param feedIds the id of each entry's feed, in the order of the entries
   */
  CheckedList mergedByFeed(List<String> feedIds) {
    Map<String, Entry> byFeed = new LinkedHashMap<>();
    List<BadEntry> allWarnings = new ArrayList<>(warnings);
    for (int i = 0; i < entries.size(); i++) {
      byFeed.merge(
          feedIds.get(i),
          entries.get(i),
          (first, repeat) ->
              merge(
                  first,
                  repeat,
                  "this is another address of " + first.settings().getUrl(),
                  allWarnings));
    }
    return new CheckedList(List.copyOf(byFeed.values()), skipped, allWarnings);
  }

  private static ObjectNode fields(ListedFeed entry) {
    ObjectNode fields = entry.settings().deepCopy().put("url", entry.url());
    // An export has the publisher's title beside the user's, and gives the URL to a feed that has
    // neither.
    if (fields.has("ownTitle")) {
      fields.set("title", fields.get("ownTitle"));
    } else if (entry.title() != null && !entry.title().equals(entry.url())) {
      fields.put("title", entry.title());
    }
    if (entry.topic() != null) {
      fields.put("topic", entry.topic());
    }
    return fields;
  }

  /**
   * Adds what a repeat of a feed says to its first entry, and warns of what cannot be added.
   *
   * @param repeats how such a warning begins
   */
  private static Entry merge(Entry first, Entry repeat, String repeats, List<BadEntry> warnings) {
    ObjectNode merged = first.fields();
    ObjectNode later = repeat.fields();
    // Both URLs name the same feed, so one matters only if it has credentials.
    if (repeat.settings().getBasic() == null) {
      later.remove("url");
    } else if (first.settings().getBasic() == null) {
      merged.remove("url");
    }
    List<String> conflicts = new ArrayList<>();
    fillIn(merged, later, "", conflicts);
    try {
      FeedFields.toAdd(merged);
    } catch (IllegalArgumentException e) {
      warnings.add(new BadEntry(repeat.line(), repeats + ", and is ignored: " + e.getMessage()));
      return first;
    }
    if (!conflicts.isEmpty()) {
      String kept = Ascii.truncate(String.join(", ", conflicts), 200, "...");
      warnings.add(new BadEntry(repeat.line(), repeats + ", which keeps its own " + kept));
    }
    return new Entry(first.line(), merged.toString());
  }

  private static void fillIn(ObjectNode to, JsonNode from, String path, List<String> conflicts) {
    for (Map.Entry<String, JsonNode> field : from.properties()) {
      JsonNode had = to.path(field.getKey());
      JsonNode value = field.getValue();
      if (!to.hasNonNull(field.getKey())) {
        to.set(field.getKey(), value);
      } else if (had instanceof ObjectNode entries) {
        fillIn(entries, value, field.getKey() + ".", conflicts);
      } else if (!value.isNull() && !had.asText().equals(value.asText())) {
        conflicts.add(path + field.getKey());
      }
    }
  }
}
