package dev.penstock.news.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.penstock.schemas.news.Feed;
import java.util.Locale;

/** A value by which feeds can be sorted. The index keeps it as bytes that sort as it does. */
public enum FeedColumn {
  ID("id"),
  URL("url"),
  TITLE("title"),
  TOPIC("topic"),
  ADDED("added"),
  LAST_ITEM("lastItem"),
  FAILURES("failures");

  private final String field;

  FeedColumn(String field) {
    this.field = field;
  }

  /** Returns the name of the field in a feed's JSON. */
  public String field() {
    return field;
  }

  byte[] valueOf(Feed feed) {
    return switch (this) {
      case ID -> feed.getId().getBytes(UTF_8);
      case URL -> folded(feed.getUrl());
      case TITLE ->
          folded(
              Strings.nullToEmpty(
                  feed.getTitle() != null ? feed.getTitle() : feed.getListedTitle()));
      case TOPIC -> Strings.nullToEmpty(feed.getTopic()).getBytes(UTF_8);
      case ADDED -> Longs.toByteArray(feed.getAdded().toEpochMilli());
      case LAST_ITEM ->
          Longs.toByteArray(
              feed.getPostingGap() == 0 || feed.getLastItem() == null
                  ? 0
                  : feed.getLastItem().toEpochMilli());
      case FAILURES -> Longs.toByteArray(feed.getFailures());
    };
  }

  static byte[] folded(String text) {
    return text.toLowerCase(Locale.ROOT).getBytes(UTF_8);
  }
}
