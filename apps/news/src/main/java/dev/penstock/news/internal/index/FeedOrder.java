package dev.penstock.news.internal.index;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;

/** The order of a list of feeds. Feeds that have the same value are in the order of their ids. */
public record FeedOrder(FeedColumn column, boolean descending) {
  public static final FeedOrder BY_ID = new FeedOrder(FeedColumn.ID, false);

  /** Reads a field's name, with a minus before it for descending order. */
  public static FeedOrder parse(String text) {
    String name = text.strip();
    boolean descending = name.startsWith("-");
    for (FeedColumn column : FeedColumn.values()) {
      if (column.field().equalsIgnoreCase(name.substring(descending ? 1 : 0))) {
        return new FeedOrder(column, descending);
      }
    }
    throw new IllegalArgumentException(
        Arrays.stream(FeedColumn.values())
            .map(FeedColumn::field)
            .collect(joining(", ", "use one of ", ", with a minus before it for the reverse")));
  }

  String text() {
    return (descending ? "-" : "") + column.field();
  }

  /** Turns the result of comparing two values into the result for this order. */
  int direct(int ascending) {
    return descending ? -ascending : ascending;
  }

  Comparator<Position> positions() {
    return (one, other) -> {
      int byValue = Arrays.compareUnsigned(one.value(), other.value());
      return direct(byValue != 0 ? byValue : one.id().compareTo(other.id()));
    };
  }
}
