package dev.penstock.news.internal.parse;

import java.util.Optional;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a document is RSS or Atom, so that the meaning of its elements can be looked up.
 *
 * @param own the vocabulary of the root, and of every element with the root's namespace and prefix
 */
record Dialect(Element root, Vocabulary own) {

  /** Returns the dialect of a feed with this root, or nothing if the element is no feed's root. */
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
