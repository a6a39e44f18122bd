package dev.penstock.news.internal.parse;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The children of a channel or an item, by meaning. */
final class Fields {
  private static final Set<Field> NESTING =
      EnumSet.of(Field.ITEM, Field.SOURCE, Field.CONTAINER, Field.MEDIA, Field.MEDIA_GROUP);

  /** Feed elements whose names HTML uses too. Inside HTML, they are taken for HTML. */
  private static final Set<String> ALSO_HTML = Set.of("body", "summary", "source", "image");

  private final Dialect dialect;
  private final Map<Field, List<Element>> elements = new EnumMap<>(Field.class);

  Fields(Element parent, Dialect dialect) {
    this.dialect = dialect;
    for (Element child = parent.firstElementChild();
        child != null;
        child = child.nextElementSibling()) {
      Field field = dialect.fieldOf(child);
      if (field != null) {
        elements.computeIfAbsent(field, unused -> new ArrayList<>(2)).add(child);
      }
      if (child.nextElementSibling() == null && (field == null || !NESTING.contains(field))) {
        release(child, field, parent);
      }
    }
  }

  List<Element> all(Field field) {
    return elements.getOrDefault(field, List.of());
  }

  /**
   * Reads the first of the fields that has a value. Of two elements with one meaning, the one in
   * the document's own vocabulary goes first.
   */
  <T> @Nullable T first(Function<Element, @Nullable T> reader, Field... preferred) {
    for (Field field : preferred) {
      List<Element> candidates = all(field);
      T borrowed = null;
      for (Element element : candidates) {
        T value = reader.apply(element);
        if (value != null
            && (candidates.size() == 1 || dialect.vocabularyOf(element) == dialect.own())) {
          return value;
        }
        borrowed = borrowed == null ? value : borrowed;
      }
      if (borrowed != null) {
        return borrowed;
      }
    }
    return null;
  }

  /**
   * Gives back to the parent the fields that its last child swallowed. An element whose end tag is
   * missing or misspelt runs on to the end of its parent, so only a last child can have done that,
   * and only by way of its own last children.
   */
  private void release(Element last, @Nullable Field meaning, Element parent) {
    for (Element open = last; open != null; open = open.lastElementChild()) {
      if (meaning == null && hasOwnNamespace(open)) {
        return;
      }
      for (Element child = open.firstElementChild();
          child != null;
          child = child.nextElementSibling()) {
        if (isSwallowed(child)) {
          int from = child.siblingIndex();
          parent.appendChildren(open.childNodes().subList(from, open.childNodeSize()));
          return;
        }
      }
    }
  }

  /** An extension may nest what it likes. */
  private boolean hasOwnNamespace(Element element) {
    return dialect.vocabularyOf(element) == Vocabulary.OTHER;
  }

  private boolean isSwallowed(Element element) {
    Field field = dialect.fieldOf(element);
    if (field == null || ALSO_HTML.contains(element.normalName())) {
      return false;
    }
    boolean couldBeHtml = field == Field.TITLE || field == Field.LINK;
    return !couldBeHtml || all(field).isEmpty();
  }
}
