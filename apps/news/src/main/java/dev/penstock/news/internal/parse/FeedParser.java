package dev.penstock.news.internal.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes of an RSS, Atom or JSON Feed document into a {@link ParsedFeed}. This class is
 * thread-safe.
 */
public final class FeedParser {
  /** The largest document that is read, after decompression. */
  public static final int MAX_BODY_BYTES = 50 * 1024 * 1024;

  private static final int HEAD_BYTES = 4_096;
  private static final Pattern DOCUMENT_START =
      Pattern.compile(
          "^(?:\\xEF\\xBB\\xBF)?(?:\\s*+\\{|<\\?xml\\s)|(<\\?xml\\s)|<(?:rss|feed|rdf:RDF|html)\\b");

  private FeedParser() {}

  /** Parses a document in the character set that it or its {@code Content-Type} names. */
  public static ParsedFeed parse(
      byte[] body, @Nullable String contentType, @Nullable String finalUrl)
      throws UnreadableFeedException {
    return parse(body, contentType, finalUrl, null);
  }

  /**
   * Parses a document.
   *
   * @param contentType the response's {@code Content-Type}, which may name the character set
   * @param finalUrl where the document came from after redirects, for its relative links
   * @param charset the character set that a user gave, which overrides what the document says
   */
  public static ParsedFeed parse(
      byte[] body,
      @Nullable String contentType,
      @Nullable String finalUrl,
      @Nullable String charset)
      throws UnreadableFeedException {
    if (body.length > MAX_BODY_BYTES) {
      throw UnreadableFeedException.overLimit("the document is larger than 50 MB");
    }
    String base = finalUrl == null ? "" : Links.withoutCredentials(finalUrl);
    int start = prologOffset(body);
    try (BufferedReader text =
        new BufferedReader(
            charset == null
                ? decode(body, start, body.length, contentType)
                : new InputStreamReader(
                    new ByteArrayInputStream(body, start, body.length - start), charset),
            64)) {
      return switch (peek(text)) {
        case -1 -> throw UnreadableFeedException.notAFeed("the document is empty");
        case '{' -> JsonFeedReader.read(text, base);
        default -> XmlFeedReader.read(text, base);
      };
    } catch (UnsupportedEncodingException e) {
      throw UnreadableFeedException.notAFeed(
          "its character set is unknown: " + PlainText.collapse(String.valueOf(e.getMessage())));
    } catch (IOException e) {
      throw UnreadableFeedException.notAFeed("its bytes cannot be read as text");
    }
  }

  /** Decodes a range of bytes in the character set that they or the response name, else UTF-8. */
  static Reader decode(byte[] bytes, int from, int to, @Nullable String type) throws IOException {
    return XmlStreamReader.builder()
        .setInputStream(new ByteArrayInputStream(bytes, from, to - from))
        .setHttpContentType(type)
        .setCharset(UTF_8)
        .setLenient(true)
        .get();
  }

  /**
   * Returns where the XML declaration starts, since a server may print blank lines or warnings
   * first.
   */
  private static int prologOffset(byte[] body) {
    Matcher start =
        DOCUMENT_START.matcher(new String(body, 0, Math.min(body.length, HEAD_BYTES), ISO_8859_1));
    return start.find() && start.group(1) != null ? start.start() : 0;
  }

  /** Skips white space, and returns the next character without consuming it. */
  private static int peek(BufferedReader text) throws IOException {
    int next;
    do {
      text.mark(1);
      next = text.read();
    } while (next >= 0 && Character.isWhitespace(next));
    text.reset();
    return next;
  }
}
