package dev.penstock.news.internal.parse;

import java.io.IOException;
import java.io.Reader;
import org.jsoup.nodes.Entities;

/**
 * Repairs XML before jsoup reads it, in the cases where jsoup's own recovery would change the
 * meaning.
 *
 * <p>It escapes an ampersand that starts no complete reference, so {@code ?a=1&copy=2} stays as it
 * is, and it drops the characters that XML forbids. It also appends an empty {@link #END} element,
 * which shows whether the document was cut short: any element that contains it was never closed.
 */
final class RepairingReader extends Reader {
  static final String END = "penstock-end-of-input";

  /**
   * This text follows the input. It closes any open quote, tag, processing instruction, CDATA
   * section or comment, so that the parser sees {@link #END} as an element.
   */
  private static final String TAIL = "\"'\"'?>]]>--><" + END + "/>";

  /**
   * This many characters stay buffered, so that no reference or delimiter is split between reads.
   */
  private static final int LOOKAHEAD = 40;

  private static final String ESCAPE = "amp;";

  /**
   * This is true for each character that XML forbids, or that may start a reference or a delimiter.
   */
  private static final boolean[] NOTABLE = new boolean[']' + 1];

  static {
    for (char c = 0; c < NOTABLE.length; c++) {
      NOTABLE[c] = c < ' ' ? "\t\n\r".indexOf(c) < 0 : "&<]-".indexOf(c) >= 0;
    }
  }

  private enum Section {
    MARKUP,
    CDATA,
    COMMENT
  }

  private final Reader source;
  private final char[] buffer = new char[8_192];
  private int position;
  private int limit;
  private boolean exhausted;
  private Section section = Section.MARKUP;

  /** This text is returned before any more of the buffer. */
  private String inserted = "";

  private boolean ended;

  RepairingReader(Reader source) {
    this.source = source;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int written = 0;
    while (written < length) {
      if (!inserted.isEmpty()) {
        int count = Math.min(inserted.length(), length - written);
        inserted.getChars(0, count, target, offset + written);
        inserted = inserted.substring(count);
        written += count;
      } else if (fill()) {
        written += copy(target, offset + written, length - written);
      } else if (!ended) {
        ended = true;
        inserted = TAIL;
      } else {
        return written == 0 ? -1 : written;
      }
    }
    return written;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  /** Tops up the buffer when it runs low, and tells whether anything is left. */
  private boolean fill() throws IOException {
    while (!exhausted && limit - position <= LOOKAHEAD) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
      int count = source.read(buffer, limit, buffer.length - limit);
      exhausted = count < 0;
      limit += Math.max(count, 0);
    }
    return position < limit;
  }

  /** Copies characters up to the next repair, and returns how many. */
  private int copy(char[] target, int offset, int room) {
    char[] chars = buffer;
    int start = position;
    int end = Math.min(exhausted ? limit : limit - LOOKAHEAD, start + room);
    int dropped = 0;
    int at = start;
    for (; at < end; at++) {
      char c = chars[at];
      if (c > ']' ? c < '\uFFFE' : !NOTABLE[c]) {
        continue;
      }
      if (c < ' ' || c > ']') {
        dropped = 1;
        break;
      }
      if (c != '&') {
        section = sectionAfter(at);
      } else if (section == Section.MARKUP && !isReference(at + 1)) {
        inserted = ESCAPE;
        at++;
        break;
      }
    }
    System.arraycopy(chars, start, target, offset, at - start);
    position = at + dropped;
    return at - start;
  }

  private Section sectionAfter(int at) {
    return switch (section) {
      case CDATA -> startsWith(at, "]]>") ? Section.MARKUP : section;
      case COMMENT -> startsWith(at, "-->") ? Section.MARKUP : section;
      case MARKUP -> {
        if (startsWith(at, "<![CDATA[")) {
          yield Section.CDATA;
        }
        yield startsWith(at, "<!--") ? Section.COMMENT : section;
      }
    };
  }

  private boolean isReference(int start) {
    if (startsWith(start, "lt;") || startsWith(start, "gt;") || startsWith(start, ESCAPE)) {
      return true;
    }
    int end = Math.min(limit, start + LOOKAHEAD - 1);
    for (int at = start; at < end && buffer[at] > ' ' && buffer[at] != '&'; at++) {
      if (buffer[at] == ';') {
        return buffer[start] == '#'
            || Entities.isNamedEntity(new String(buffer, start, at - start));
      }
    }
    return false;
  }

  private boolean startsWith(int at, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (at + i >= limit || buffer[at + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
