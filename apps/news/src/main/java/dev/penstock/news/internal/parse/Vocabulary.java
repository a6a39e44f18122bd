package dev.penstock.news.internal.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/** The XML namespaces that feeds use, each with its usual prefix and the URIs seen for it. */
enum Vocabulary {
  RSS(
      "rss",
      "purl.org/rss/1.0",
      "my.netscape.com/rdf/simple/0.9",
      "channel.netscape.com/rdf/simple/0.9",
      "backend.userland.com/rss",
      "backend.userland.com/rss2",
      "blogs.law.harvard.edu/tech/rss"),
  ATOM("atom", "www.w3.org/2005/atom", "purl.org/atom/ns"),
  RDF("rdf", "www.w3.org/1999/02/22-rdf-syntax-ns"),
  DUBLIN_CORE("dc", "purl.org/dc/elements/1.1", "purl.org/dc/elements/1.0"),
  DUBLIN_TERMS("dcterms", "purl.org/dc/terms"),
  CONTENT("content", "purl.org/rss/1.0/modules/content"),
  ENCLOSURE("enc", "purl.oclc.org/net/rss_2.0/enc"),
  MEDIA("media", "search.yahoo.com/mrss"),
  ITUNES("itunes", "www.itunes.com/dtds/podcast-1.0.dtd"),
  XHTML("xhtml", "www.w3.org/1999/xhtml"),
  OTHER("");

  private static final Map<String, Vocabulary> BY_PREFIX = new HashMap<>();
  private static final Map<String, Vocabulary> BY_URI = new HashMap<>();

  static {
    for (Vocabulary vocabulary : values()) {
      BY_PREFIX.put(vocabulary.prefix, vocabulary);
      for (String uri : vocabulary.uris.split(" ", -1)) {
        for (String scheme : List.of("http://", "https://")) {
          for (String end : List.of("", "/", "#")) {
            BY_URI.put(scheme + uri + end, vocabulary);
          }
        }
      }
    }
  }

  private final String prefix;
  private final String uris;

  Vocabulary(String prefix, String... uris) {
    this.prefix = prefix;
    this.uris = String.join(" ", uris);
  }

  /**
   * Finds an element's vocabulary by its namespace URI. If the URI is unknown or missing, it uses
   * the prefix, because publishers often forget to declare one. An element with neither belongs to
   * the vocabulary of the document's root.
   */
  static Vocabulary of(Element element, Element root, Vocabulary own) {
    String uri = element.tag().namespace();
    String prefix = element.tag().prefix();
    if (uri.equals(root.tag().namespace()) && prefix.equals(root.tag().prefix())) {
      return own;
    }
    boolean undeclared = !prefix.isEmpty() && !declares(element, "xmlns:" + prefix);
    Vocabulary known = undeclared ? null : BY_URI.get(uri.strip().toLowerCase(Locale.ROOT));
    if (known != null) {
      return known;
    }
    if (!prefix.isEmpty()) {
      return BY_PREFIX.getOrDefault(prefix, OTHER);
    }
    boolean none = uri.isEmpty() || uri.equals(Parser.NamespaceXml);
    return none || uri.equals(root.attr("xmlns")) ? own : OTHER;
  }

  private static boolean declares(Element element, String attribute) {
    for (Element scope = element; scope != null; scope = scope.parent()) {
      if (scope.hasAttr(attribute)) {
        return true;
      }
    }
    return false;
  }
}
