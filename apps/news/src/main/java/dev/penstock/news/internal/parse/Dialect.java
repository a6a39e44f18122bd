package dev.penstock.news.internal.parse;

import java.util.Optional;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * How one document names things: its root, and the vocabulary of the elements that look like it.
 */
record Dialect(Element root, Vocabulary own) {

  /** Recognises the root element of a feed. */
  static Optional<Dialect> rootedAt(Element element) {
    return switch (element.tag().localName()) {
      case "rss", "rdf", "channel" -> Optional.of(new Dialect(element, Vocabulary.RSS));
      case "feed", "entry" -> Optional.of(new Dialect(element, Vocabulary.ATOM));
      default -> Optional.empty();
    };
  }

  Vocabulary vocabularyOf(Element element) {
    return Vocabulary.of(element, root, own);
  }

  @Nullable Field fieldOf(Element element) {
    return Field.of(vocabularyOf(element), element.tag().localName());
  }
}
