package dev.penstock.relay.internal.resp;

import com.google.common.primitives.UnsignedLongs;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Redis stream id, which is two numbers with a hyphen between them. A message has the id {@code
 * <seq>-0}.
 *
 * @param seq the first number, capped so that adding 1 cannot overflow
 * @param exact whether the second number is 0, so that the id is a message's own and does not lie
 *     just after it
 */
record StreamId(long seq, boolean exact) {
  private static final Pattern SHAPE = Pattern.compile("([0-9]{1,20})(?:-([0-9]{1,20}))?");
  private static final long HIGHEST = Long.MAX_VALUE - 1;

  /** Returns the first {@code seq} of a range that starts at this bound. */
  static long start(String bound) {
    if (isExclusive(bound)) {
      return parse(bound.substring(1), true).seq + 1;
    }
    StreamId id = parseBound(bound, true);
    return id.exact ? id.seq : id.seq + 1;
  }

  /** Returns the last {@code seq} of a range that ends at this bound. */
  static long end(String bound) {
    if (!isExclusive(bound)) {
      return parseBound(bound, false).seq;
    }
    StreamId id = parse(bound.substring(1), false);
    if (id.exact && id.seq == 0) {
      throw new RespError("ERR invalid end ID for the interval");
    }
    return id.exact ? id.seq - 1 : id.seq;
  }

  /**
   * Reads an id. If the text has no second number, {@code exactByDefault} is used for {@code
   * exact}.
   */
  static StreamId parse(String text, boolean exactByDefault) {
    Matcher parts = SHAPE.matcher(text);
    try {
      if (parts.matches()) {
        return new StreamId(
            UnsignedLongs.min(Long.parseUnsignedLong(parts.group(1)), HIGHEST),
            parts.group(2) == null ? exactByDefault : Long.parseUnsignedLong(parts.group(2)) == 0);
      }
    } catch (NumberFormatException over64Bits) {
      // A number over 64 bits is refused like any other invalid id.
    }
    throw new RespError("ERR Invalid stream ID specified as stream command argument");
  }

  private static StreamId parseBound(String text, boolean exactByDefault) {
    return switch (text) {
      case "-" -> new StreamId(0, true);
      case "+" -> new StreamId(HIGHEST, false);
      default -> parse(text, exactByDefault);
    };
  }

  private static boolean isExclusive(String bound) {
    return bound.length() > 1 && bound.startsWith("(");
  }
}
