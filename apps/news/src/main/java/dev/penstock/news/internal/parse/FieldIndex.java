package dev.penstock.news.internal.parse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * The child elements of a channel or an item, grouped by the {@link Field} that each stands for.
 */
final class FieldIndex {
  private static final Set<Vocabulary> EXTENSIONS =
      EnumSet.of(Vocabulary.MEDIA, Vocabulary.RDF, Vocabulary.OTHER);

  /**
   * These names exist both in feeds and in HTML. Inside another field, they are treated as HTML.
   */
  private static final Set<String> ALSO_HTML = Set.of("body", "summary", "source", "image");

  private final Dialect dialect;
  private final Map<Field, List<Element>> elements = new EnumMap<>(Field.class);

  FieldIndex(Element parent, Dialect dialect) {
    this.dialect = dialect;
    for (Element child = parent.firstElementChild();
        child != null;
        child = child.nextElementSibling()) {
      Field field = dialect.fieldOf(child);
      if (field != null) {
        elements.computeIfAbsent(field, unused -> new ArrayList<>(2)).add(child);
      }
      if (child.nextElementSibling() == null && !hasFieldsOfItsOwn(child, field)) {
        liftMisplacedFields(child, parent);
      }
    }
  }

  List<Element> all(Field field) {
    return elements.getOrDefault(field, List.of());
  }

  /**
   * Reads the first of these fields that has a value. If two elements stand for the same field, the
   * one in the document's own vocabulary is preferred.
   */
  <T> @Nullable T first(Function<Element, @Nullable T> reader, Field... preferred) {
    for (Field field : preferred) {
      List<Element> candidates = all(field);
      T fallback = null;
      for (Element element : candidates) {
        T value = reader.apply(element);
        if (value != null
            && (candidates.size() == 1 || dialect.vocabularyOf(element) == dialect.own())) {
          return value;
        }
        fallback = fallback == null ? value : fallback;
      }
      if (fallback != null) {
        return fallback;
      }
    }
    return null;
  }

  /**
   * Returns the people in the first of these fields that names any. Feeds often repeat their
   * authors in a second vocabulary, so only the one that names the most is used, or else the
   * document's own.
   */
  List<String> people(Field... preferred) {
    for (Field field : preferred) {
      Map<Vocabulary, List<String>> names = new LinkedHashMap<>();
      names.put(dialect.own(), new ArrayList<>());
      for (Element element : all(field)) {
        names
            .computeIfAbsent(dialect.vocabularyOf(element), unused -> new ArrayList<>())
            .addAll(XmlText.people(element));
      }
      List<String> most = Collections.max(names.values(), Comparator.comparingInt(List::size));
      if (!most.isEmpty()) {
        return most;
      }
    }
    return List.of();
  }

  /**
   * Repairs a missing or misspelt end tag. The parser puts everything after such an element inside
   * it, up to the end of its parent. So this method searches the last child, that child's last
   * child and so on for a misplaced field, and moves that field and what follows it up to the
   * parent.
   */
  private void liftMisplacedFields(Element last, Element parent) {
    boolean inExtension = false;
    for (Element open = last; open != null; open = open.lastElementChild()) {
      inExtension |= open.firstElementChild() != null && isExtension(open);
      for (Element child = open.firstElementChild();
          child != null;
          child = child.nextElementSibling()) {
        if (inExtension ? isMissingFromParent(child) : isMisplaced(child)) {
          int from = child.siblingIndex();
          List<Node> nodes = List.copyOf(open.childNodes());
          open.empty().appendChildren(nodes.subList(0, from));
          parent.appendChildren(nodes.subList(from, nodes.size()));
          return;
        }
      }
    }
  }

  private boolean isMisplaced(Element element) {
    Field field = dialect.fieldOf(element);
    if (field == null || ALSO_HTML.contains(element.normalName())) {
      return false;
    }
    boolean couldBeHtml = field == Field.TITLE || field == Field.LINK;
    return !couldBeHtml || all(field).isEmpty();
  }

  /**
   * An extension may nest any elements, so one inside it counts as misplaced only if the parent
   * lacks that field.
   */
  private boolean isMissingFromParent(Element element) {
    Field field = dialect.fieldOf(element);
    return field != null && field != Field.ITEM && all(field).isEmpty() && !isExtension(element);
  }

  private boolean isExtension(Element element) {
    return EXTENSIONS.contains(dialect.vocabularyOf(element));
  }

  /**
   * Returns whether fields belong inside this element. They do in Atom's {@code source}, which
   * describes a whole feed, but not in RSS's, which has only a URL and a name.
   */
  private static boolean hasFieldsOfItsOwn(Element element, @Nullable Field field) {
    return field == Field.ITEM
        || field == Field.CONTAINER
        || (field == Field.SOURCE && !element.hasAttr("url"));
  }
}
