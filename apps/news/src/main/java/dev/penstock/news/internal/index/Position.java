package dev.penstock.news.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A feed's place in an order.
 *
 * @param value the start of the value that the order goes by
 */
@SuppressWarnings("ArrayRecordComponent") // Only FeedOrder compares positions.
public record Position(byte[] value, String id) {
  /** Only this much of a value counts for the order, so that a cursor fits in a URL. */
  static final int MAX_VALUE_BYTES = 256;

  private static final String BASE64 = "((?:[\\w-]{4}){0,100}(?:[\\w-]{2,3})?)";
  private static final Pattern CURSOR =
      Pattern.compile("(-?[a-zA-Z]+)\\." + BASE64 + "\\.([0-9a-f]{32})");

  /** The cursor of release 0.1 has a partition, and then an id with a zero byte after it. */
  private static final Pattern STORE_CURSOR = Pattern.compile("\\d{1,4}\\.([\\w-]{44})");

  /**
   * Reads the {@code next} of a page.
   *
   * @throws IllegalArgumentException if it is not from a list in this order
   */
  public static Position parse(String cursor, FeedOrder order) {
    Matcher parts = CURSOR.matcher(cursor);
    if (parts.matches()) {
      requireOrder(parts.group(1), order);
      return new Position(Base64.getUrlDecoder().decode(parts.group(2)), parts.group(3));
    }
    Matcher released = STORE_CURSOR.matcher(cursor);
    if (released.matches()) {
      requireOrder(FeedOrder.BY_ID.text(), order);
      String id = new String(Base64.getUrlDecoder().decode(released.group(1)), 0, 32, UTF_8);
      return new Position(id.getBytes(UTF_8), id);
    }
    throw new IllegalArgumentException("'after' must be the 'next' of an earlier page");
  }

  String cursor(FeedOrder order) {
    return String.join(
        ".", order.text(), Base64.getUrlEncoder().withoutPadding().encodeToString(value), id);
  }

  private static void requireOrder(String ofCursor, FeedOrder order) {
    if (!ofCursor.equals(order.text())) {
      throw new IllegalArgumentException("'after' must be from a page with the same 'sort'");
    }
  }
}
