package dev.penstock.news.internal.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.news.internal.lists.BadEntry;
import dev.penstock.news.internal.lists.FeedList;
import dev.penstock.news.internal.lists.FeedLists;
import dev.penstock.news.internal.lists.ListedFeed;
import dev.penstock.news.internal.lists.UnreadableListException;
import dev.penstock.node.Failure;
import dev.penstock.schemas.news.FeedSettings;
import java.io.IOException;
import java.io.InputStream;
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
 * @param entries the valid entries; if several have the same URL, only the first is kept
 * @param skipped the invalid entries, in the order of their lines
 */
public record CheckedList(List<ListedFeed> entries, List<BadEntry> skipped) {

  static CheckedList of(byte[] file) throws UnreadableListException {
    FeedList list = FeedLists.read(file);
    Map<String, ListedFeed> byUrl = new LinkedHashMap<>();
    List<BadEntry> skipped = new ArrayList<>(list.bad());
    for (ListedFeed entry : list.feeds()) {
      try {
        byUrl.putIfAbsent(FeedFields.toAdd(fields(entry)).getUrl(), entry);
      } catch (IllegalArgumentException e) {
        skipped.add(new BadEntry(entry.line(), String.valueOf(e.getMessage())));
      }
    }
    skipped.sort(Comparator.comparingInt(BadEntry::line));
    if (byUrl.isEmpty() && !skipped.isEmpty()) {
      BadEntry first = skipped.get(0);
      throw new UnreadableListException(
          "no entry is a feed; line " + first.line() + ": " + first.problem());
    }
    return new CheckedList(List.copyOf(byUrl.values()), skipped);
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

  /** Returns an entry as the JSON body of a {@code POST /api/feeds}. */
  public static ObjectNode fields(ListedFeed entry) {
    ObjectNode fields = entry.settings().deepCopy().put("url", entry.url());
    if (entry.title() != null) {
      fields.put("title", entry.title());
    }
    if (entry.topic() != null) {
      fields.put("topic", entry.topic());
    }
    return fields;
  }

  public List<FeedSettings> feeds() {
    return entries.stream().map(entry -> FeedFields.toAdd(fields(entry))).toList();
  }
}
