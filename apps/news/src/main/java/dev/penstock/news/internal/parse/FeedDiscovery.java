package dev.penstock.news.internal.parse;

import java.io.IOException;
import java.io.Reader;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Finds the feeds that a web page links to. */
public final class FeedDiscovery {
  private static final int PAGE_BYTES = 2 * 1024 * 1024;
  private static final int CANDIDATES = 8;
  private static final Set<String> FEED_TYPES =
      Set.of(
          "application/rss+xml",
          "application/atom+xml",
          "application/rdf+xml",
          "application/feed+json");
  private static final Set<String> GENERAL_TYPES =
      Set.of("application/json", "application/xml", "text/xml");
  private static final Pattern FEED_PATH =
      Pattern.compile("(?i)(?:^|[/.])(?:feed|rss|atom)(?:\\.xml|\\.json|\\.php|/)?(?:\\?|$)");
  private static final Pattern FEED_LABEL = Pattern.compile("(?i)(?:rss|atom)(?:[ -]feed)?");
  private static final Pattern COMMENTS = Pattern.compile("(?i)\\bcomments\\b");

  private FeedDiscovery() {}

  /**
   * Returns the addresses of a page's feeds, with the likeliest first. These are the feeds that the
   * page announces, with feeds of comments last. If it announces none, they are its ordinary links
   * that look like a feed on the same site.
   */
  public static List<String> find(byte[] page, @Nullable String contentType, String pageUrl) {
    String url = Links.withoutCredentials(pageUrl);
    Document html;
    try (Reader text = FeedParser.decode(page, 0, Math.min(page.length, PAGE_BYTES), contentType)) {
      html = Parser.htmlParser().parseInput(text, url);
    } catch (IOException unknownCharset) {
      return List.of();
    }
    List<String> announced =
        targets(
                html.select("link[href], a[href][type]").stream()
                    .filter(FeedDiscovery::announcesFeed)
                    .sorted(Comparator.comparing(FeedDiscovery::isForComments)))
            .limit(CANDIDATES)
            .toList();
    if (!announced.isEmpty()) {
      return announced;
    }
    String site = Objects.requireNonNullElse(Links.resolve(url, "/"), url);
    return targets(html.select("a[href]").stream().filter(FeedDiscovery::looksLikeFeed))
        .filter(target -> target.startsWith(site) && !target.equals(url))
        .limit(CANDIDATES)
        .toList();
  }

  private static Stream<String> targets(Stream<Element> links) {
    return links
        .map(link -> Links.resolve(link.baseUri(), link.attr("href")))
        .filter(target -> target != null && Links.isWeb(target))
        .filter(target -> target.length() <= ParserLimits.URL_CHARS)
        .distinct();
  }

  private static boolean announcesFeed(Element link) {
    List<String> relations = List.of(link.attr("rel").toLowerCase(Locale.ROOT).split("\\s+", -1));
    String type = link.attr("type").split(";", -1)[0].strip().toLowerCase(Locale.ROOT);
    if (relations.contains("feed")) {
      return !type.contains("html");
    }
    // A general type also needs a path like a feed's, because sites announce their JSON APIs and
    // oEmbed endpoints as alternates too.
    return (relations.contains("alternate") || link.nameIs("a"))
        && (FEED_TYPES.contains(type) || (GENERAL_TYPES.contains(type) && hasFeedPath(link)));
  }

  private static boolean looksLikeFeed(Element link) {
    return hasFeedPath(link) || FEED_LABEL.matcher(link.text()).matches();
  }

  private static boolean hasFeedPath(Element link) {
    return FEED_PATH.matcher(link.attr("href")).find();
  }

  private static boolean isForComments(Element link) {
    return COMMENTS.matcher(link.attr("title") + " " + link.attr("href")).find();
  }
}
