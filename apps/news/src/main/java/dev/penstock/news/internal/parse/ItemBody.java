package dev.penstock.news.internal.parse;

import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;
import org.jsoup.parser.Parser;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;
import org.jspecify.annotations.Nullable;

/**
 * An item's text, made safe to show. Cleaning costs more than parsing, so it is done separately,
 * and only for items that have changed.
 *
 * @param summary the item's summary as plain text, or else the start of its content
 * @param content the item's content, or else its summary, as HTML that has passed the allow-list
 * @param truncated whether these or any other fields of the item were over their limits
 */
public record ItemBody(@Nullable String summary, @Nullable String content, boolean truncated) {
  private static final int EXCERPT_CHARS = 500;
  private static final List<String> LINK_ATTRIBUTES = List.of("href", "src", "cite", "poster");
  private static final Safelist ALLOWED =
      Safelist.relaxed()
          .addTags("abbr", "audio", "del", "details", "figcaption", "figure", "hr", "ins", "kbd")
          .addTags("mark", "rp", "rt", "ruby", "s", "samp", "source", "summary", "time", "video")
          .addAttributes(":all", "dir", "lang")
          .addAttributes("abbr", "title")
          .addAttributes("audio", "src", "controls")
          .addAttributes("video", "src", "controls", "poster", "width", "height")
          .addAttributes("source", "src", "type")
          .addAttributes("time", "datetime")
          .addProtocols("audio", "src", "http", "https")
          .addProtocols("video", "src", "http", "https")
          .addProtocols("video", "poster", "http", "https")
          .addProtocols("source", "src", "http", "https")
          .addProtocols("q", "cite", "http", "https")
          .addEnforcedAttribute("a", "rel", "nofollow noopener noreferrer");

  /** Cleans an item's summary and content. */
  public static ItemBody of(ParsedItem item) {
    Markup main = item.content() == null ? item.summary() : item.content();
    if (main == null) {
      return new ItemBody(null, null, item.truncated());
    }
    Element body = parse(main);
    Markup given = item.summary();
    String text =
        PlainText.collapse((given == null || given.equals(main) ? body : parse(given)).text());
    String summary = excerpt(text, given == null ? EXCERPT_CHARS : ParserLimits.SUMMARY_CHARS);
    // Shortening the summary does not count as truncation if the content has the same text.
    boolean lost =
        given != null && !given.equals(main) && text.length() > ParserLimits.SUMMARY_CHARS;
    LazyImages.load(body);
    lost |= dropExcessLinks(body);
    unescapeLinks(body);
    String html = clean(body);
    lost |= html.length() > ParserLimits.HTML_CHARS;
    return new ItemBody(orNull(summary), orNull(shorten(html)), lost || item.truncated());
  }

  private static Element parse(Markup markup) {
    Element body = Document.createShell(markup.base()).body();
    Parser html = Parser.htmlParser().setMaxDepth(ParserLimits.DEPTH);
    body.appendChildren(html.parseFragmentInput(markup.html(), body, markup.base()));
    return body;
  }

  /**
   * Removes the links beyond a limit, and returns whether there were any. Each relative link grows
   * by the length of the base URL when it is resolved, so many of them could fill the memory.
   */
  private static boolean dropExcessLinks(Element body) {
    int room = ParserLimits.HTML_CHARS * 8 / Math.max(1, body.baseUri().length());
    for (Element element : body.getAllElements()) {
      for (String attribute : LINK_ATTRIBUTES) {
        if (element.hasAttr(attribute) && --room < 0) {
          element.removeAttr(attribute);
        }
      }
    }
    return room < 0;
  }

  private static void unescapeLinks(Element body) {
    for (Element element : body.getAllElements()) {
      for (String attribute : LINK_ATTRIBUTES) {
        if (element.hasAttr(attribute)) {
          element.attr(attribute, Links.unescaped(element.attr(attribute)));
        }
      }
    }
  }

  private static String clean(Element body) {
    Document clean = new Cleaner(ALLOWED).clean((Document) body.root());
    clean.outputSettings().prettyPrint(false).escapeMode(Entities.EscapeMode.base);
    return PlainText.withoutControls(clean.body().html()).strip();
  }

  /**
   * Cuts clean HTML to the limit. It cuts a little more, as cleaning then adds the missing end
   * tags.
   */
  private static String shorten(String html) {
    String shorter = html;
    for (int keep = ParserLimits.HTML_CHARS * 15 / 16;
        shorter.length() > ParserLimits.HTML_CHARS;
        keep /= 2) {
      shorter = clean(Jsoup.parseBodyFragment(PlainText.cut(html, keep)).body());
    }
    return shorter;
  }

  private static String excerpt(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int space = text.lastIndexOf(' ', limit - 1);
    return PlainText.cut(text, space > limit / 2 ? space : limit - 1) + "…";
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
