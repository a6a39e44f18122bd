package dev.penstock.news.internal.parse;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a child of a channel or an item means, whichever vocabulary it is written in. */
enum Field {
  ITEM,
  GUID,
  TITLE,
  OTHER_TITLE,
  LINK,
  SUMMARY,
  OTHER_SUMMARY,
  CONTENT,
  AUTHOR,
  OTHER_AUTHOR,
  PUBLISHED,
  OTHER_PUBLISHED,
  UPDATED,

  CATEGORY,
  ENCLOSURE,
  MEDIA,
  MEDIA_GROUP,
  SOURCE,
  TTL,

  /** An element such as {@code image}, whose title or link must not be taken for its parent's. */
  CONTAINER;

  static final List<Field> DATES = List.of(PUBLISHED, OTHER_PUBLISHED, UPDATED);

  private static final Map<Vocabulary, Map<String, Field>> NAMES = new EnumMap<>(Vocabulary.class);

  static {
    // Feeds mix RSS and Atom element names without declaring it, so both accept all of them.
    for (Vocabulary core : new Vocabulary[] {Vocabulary.RSS, Vocabulary.ATOM}) {
      ITEM.is(core, "item", "entry");
      GUID.is(core, "guid", "id");
      TITLE.is(core, "title");
      LINK.is(core, "link");
      SUMMARY.is(core, "description", "summary");
      CONTENT.is(core, "content", "fullitem", "body");
      AUTHOR.is(core, "author");
      PUBLISHED.is(core, "pubdate", "published", "issued");
      UPDATED.is(core, "updated", "modified");

      CATEGORY.is(core, "category");
      ENCLOSURE.is(core, "enclosure");
      SOURCE.is(core, "source");
      TTL.is(core, "ttl");
      CONTAINER.is(core, "image", "textinput", "contributor", "channel");
    }
    for (Vocabulary dublin : new Vocabulary[] {Vocabulary.DUBLIN_CORE, Vocabulary.DUBLIN_TERMS}) {
      OTHER_TITLE.is(dublin, "title");
      OTHER_SUMMARY.is(dublin, "description", "abstract");
      AUTHOR.is(dublin, "creator", "author");
      PUBLISHED.is(dublin, "issued");
      OTHER_PUBLISHED.is(dublin, "date");
      UPDATED.is(dublin, "modified");

      CATEGORY.is(dublin, "subject");
    }
    CONTENT.is(Vocabulary.CONTENT, "encoded");
    CONTENT.is(Vocabulary.XHTML, "body");
    ENCLOSURE.is(Vocabulary.ENCLOSURE, "enclosure");
    OTHER_TITLE.is(Vocabulary.MEDIA, "title");
    OTHER_SUMMARY.is(Vocabulary.MEDIA, "description");
    MEDIA.is(Vocabulary.MEDIA, "content");
    MEDIA_GROUP.is(Vocabulary.MEDIA, "group");
    OTHER_TITLE.is(Vocabulary.ITUNES, "title");
    OTHER_SUMMARY.is(Vocabulary.ITUNES, "summary", "subtitle");
    OTHER_AUTHOR.is(Vocabulary.ITUNES, "author");
  }

  static @Nullable Field of(Vocabulary vocabulary, String localName) {
    return NAMES.getOrDefault(vocabulary, Map.of()).get(localName);
  }

  private void is(Vocabulary vocabulary, String... localNames) {
    for (String name : localNames) {
      NAMES.computeIfAbsent(vocabulary, unused -> new HashMap<>()).put(name, this);
    }
  }
}
