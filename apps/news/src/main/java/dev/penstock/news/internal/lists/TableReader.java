package dev.penstock.news.internal.lists;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads CSV or TSV whose header names a column of URLs. */
final class TableReader {
  private static final String URL = "(?:(?:feed|rss|xml)[ _]?)?url|feed|rss";
  private static final Pattern HEADER =
      Pattern.compile(
          "(?im)^(?=[^:\\n]{1,500}$)(?:.*([,;\\t]))? *+\"?(?:" + URL + ")\"? *+(?:([,;\\t])|$)");
  private static final int HEAD_CHARS = 2_048;
  private static final CsvMapper CSV =
      CsvMapper.builder().enable(CsvParser.Feature.WRAP_AS_ARRAY).build();

  private TableReader() {}

  /**
   * Reads the table and returns true. It returns false if no such header precedes the first URL.
   */
  static boolean read(String text, FeedListBuilder entries) throws UnreadableListException {
    int firstUrl = text.indexOf("://");
    int end = Math.min(HEAD_CHARS, firstUrl < 0 ? text.length() : firstUrl + 1);
    Matcher header = HEADER.matcher(text).region(0, end);
    if (!header.find()) {
      return false;
    }
    String separator = header.group(1) == null ? header.group(2) : header.group(1);
    CsvSchema layout =
        CsvSchema.emptySchema().withColumnSeparator(separator == null ? '\t' : separator.charAt(0));
    int line = 1 + CharMatcher.is('\n').countIn(text.substring(0, header.start()));
    try (MappingIterator<List<String>> rows =
        CSV.readerForListOf(String.class).with(layout).readValues(text.substring(header.start()))) {
      List<String> names = rows.nextValue();
      int url = column(names, "(?:feed|rss|xml)[ _]?url", "url", "rss|feed");
      int title = column(names, "title", "name");
      int topic = column(names, "topic", "folder|category");
      int charset = column(names, "charset");
      List<Integer> used = List.of(url, title, topic, charset);
      List<String> unused =
          IntStream.range(0, names.size())
              .filter(column -> !used.contains(column) && !names.get(column).isBlank())
              .mapToObj(column -> FeedListBuilder.quoted(names.get(column)))
              .toList();
      if (!unused.isEmpty()) {
        entries.warn(
            line,
            "these columns are not used: "
                + String.join(", ", unused)
                + "; JSON Lines can give every setting");
      }
      while (rows.hasNextValue()) {
        List<String> cells = rows.nextValue();
        line++;
        if (!cells.stream().allMatch(FeedListBuilder.BLANK::matchesAllOf)
            && !cells.get(0).startsWith("#")
            && !cells.get(0).startsWith("```")) {
          String name = TopicNames.of(cell(cells, topic)).orElse(null);
          ObjectNode settings = CSV.createObjectNode();
          if (!cell(cells, charset).isBlank()) {
            settings.put("charset", cell(cells, charset));
          }
          entries.add(line, cell(cells, url), cell(cells, title), name, settings);
        }
        line += CharMatcher.is('\n').countIn(String.join("", cells));
      }
    } catch (IOException e) {
      entries.reject(line + 1, "a quote is out of place, so the rest of the file was not read");
    }
    return true;
  }

  /** Returns the column of the first of these headings that the table has, or -1 if it has none. */
  private static int column(List<String> names, String... headings) {
    for (String heading : headings) {
      for (int column = 0; column < names.size(); column++) {
        if (names.get(column).strip().matches("(?i)" + heading)) {
          return column;
        }
      }
    }
    return -1;
  }

  private static String cell(List<String> cells, int column) {
    return column >= 0 && column < cells.size() ? cells.get(column) : "";
  }
}
