package dev.penstock.news.internal.lists;

import java.io.IOException;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads a list of feeds, and detects its format from its content. */
public final class FeedLists {
  /** The largest file that is read. */
  public static final int MAX_BYTES = 32 * 1024 * 1024;

  private static final int HEAD_CHARS = 16_384;
  private static final Pattern ROOT =
      Pattern.compile(
          "(?im)^[^#<\\n]{0,200}+(?:<[?!][^>]{0,200}+>\\s*+){0,9}<(opml|outline|rss|feed|rdf:RDF|html)[\\s>]");
  private static final Pattern JSON_ARRAY = Pattern.compile("\\s*+\\[\\s*+[{\"\\]]");

  private FeedLists() {}

  /** Reads OPML, a list of URLs, a table or JSON. An invalid entry does not stop the others. */
  public static FeedList read(byte[] file) throws UnreadableListException {
    if (file.length > MAX_BYTES) {
      throw new UnreadableListException("the list is larger than 32 MB; split it");
    }
    String text = decode(file);
    if (text.indexOf('\0') >= 0) {
      throw new UnreadableListException("not a list of feeds: it is not text; save it as UTF-8");
    }
    FeedListBuilder entries = new FeedListBuilder();
    switch (rootOf(text)) {
      case "" -> readPlain(text, entries);
      case "opml", "outline" -> OpmlReader.read(text, entries);
      case "html" -> throw otherKind("a web page");
      default -> throw otherKind("a feed itself");
    }
    return entries.toList();
  }

  private static void readPlain(String text, FeedListBuilder entries)
      throws UnreadableListException {
    if (JSON_ARRAY.matcher(text).lookingAt()) {
      JsonListReader.readArray(text, entries);
    } else if (!TableReader.read(text, entries)) {
      LineListReader.read(text, entries);
    }
  }

  /** Tells whether a file starts as OPML does. */
  public static boolean isOpml(byte[] file) {
    try {
      return rootOf(decode(Arrays.copyOf(file, Math.min(file.length, HEAD_CHARS * 2))))
          .matches("opml|outline");
    } catch (UnreadableListException notText) {
      return false;
    }
  }

  /** Returns the name of the first element that identifies a format, or an empty string. */
  private static String rootOf(String text) {
    Matcher root = ROOT.matcher(text).region(0, Math.min(text.length(), HEAD_CHARS));
    return root.find() ? root.group(1).toLowerCase(Locale.ROOT) : "";
  }

  private static UnreadableListException otherKind(String kind) {
    return new UnreadableListException(
        "not a list of feeds: it is " + kind + "; give OPML, or one URL on each line");
  }

  private static String decode(byte[] file) throws UnreadableListException {
    try (Reader text = XmlStreamReader.builder().setByteArray(file).setLenient(true).get()) {
      return IOUtils.toString(text).replace("\r\n", "\n").replace('\r', '\n');
    } catch (UnsupportedEncodingException e) {
      throw new UnreadableListException("its character set is unknown; save it as UTF-8");
    } catch (IOException e) {
      throw new UnreadableListException("its bytes cannot be read as text; save it as UTF-8");
    }
  }
}
