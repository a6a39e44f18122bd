package dev.penstock.news.internal.identity;

import static dev.penstock.news.support.TestItem.item;
import static dev.penstock.news.support.TestItem.items;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import dev.penstock.news.support.TestItem;
import dev.penstock.schemas.news.SeenItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnreliableGuidsTest {
  private final SeenFeed feed = new SeenFeed();

  @Test
  void aReusedGuidGivesNewItemsAndTheOldOnesAreKnownAgain() throws Exception {
    List<ItemToPublish> published = new ArrayList<>();
    for (int number = 1; number <= 3; number++) {
      published.addAll(feed.becomes(item(number).withGuid("latest")));
    }

    assertThat(published).extracting(ItemToPublish::revision).containsExactly(1, 1, 1);
    assertThat(published).extracting(ItemToPublish::id).doesNotHaveDuplicates();
    assertThat(feed.becomes(item(3).withGuid("latest").withTitle("better"), item(1)))
        .extracting(ItemToPublish::id, ItemToPublish::revision)
        .containsExactly(tuple(published.get(2).id(), 2));
  }

  @Test
  void aGuidHoldsWhileAnythingAgreesOrOnlyTheWordsChange() throws Exception {
    TestItem bare = item(2).withLink(null).withDate(null);
    feed.becomes(item(1), bare);

    assertThat(
            feed.becomes(
                item(7).withGuid("guid-1").withDate(item(1).date()),
                bare.withTitle("new").withBody("words")))
        .extracting(ItemToPublish::revision)
        .containsExactly(2, 2);
  }

  static Stream<Named<UnaryOperator<TestItem>>> shapes() {
    return Stream.of(
        Named.of("all fields", entry -> entry),
        Named.of("one link", entry -> entry.withLink("https://news.example/")),
        Named.of("one date", entry -> entry.withDate(item(1).date())),
        Named.of("no link or date", entry -> entry.withLink(null).withDate(null)),
        Named.of("only a title", entry -> new TestItem(null, null, entry.title(), null, null)));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void guidsThatArePositionsGiveEachItemOnce(UnaryOperator<TestItem> shape) throws Exception {
    SeenFeed oldestOnTop = new SeenFeed();
    List<ItemToPublish> published = new ArrayList<>();
    List<ItemToPublish> reversed = new ArrayList<>();
    for (int last = 1; last <= 8; last++) {
      List<TestItem> window = items(Math.max(1, last - 3), last).stream().map(shape).toList();
      published.addAll(feed.becomes(numbered(window)));
      reversed.addAll(oldestOnTop.becomes(numbered(Lists.reverse(window))));
    }

    assertThat(published).hasSize(8).allMatch(item -> item.revision() == 1);
    assertThat(reversed).hasSize(8).allMatch(item -> item.revision() == 1);
    assertThat(published).extracting(ItemToPublish::id).doesNotHaveDuplicates();
  }

  static Stream<Named<UnaryOperator<TestItem>>> texts() {
    return Stream.of(
        Named.of("title and text", entry -> entry),
        Named.of("only a title", entry -> entry.withBody(null)),
        Named.of("only a text", entry -> entry.withTitle(null)));
  }

  @ParameterizedTest
  @MethodSource("texts")
  void aTokenInTheGuidAndLinkOfUndatedItemsChangesNothing(UnaryOperator<TestItem> shape)
      throws Exception {
    feed.becomes(withToken("a", items(1, 3).stream().map(shape).toList()));

    assertThat(feed.becomes(withToken("b", items(1, 3).stream().map(shape).toList()))).isEmpty();
    assertThat(feed.becomes(withToken("c", items(2, 4).stream().map(shape).toList()))).hasSize(1);
  }

  @Test
  void aTokenIsSeenThroughEvenIfTheItemsWereStoredManyTimes() throws Exception {
    List<TestItem> copies = new ArrayList<>(withToken("a", items(1, 2)));
    copies.addAll(withToken("b", items(1, 2)));
    feed.becomes(copies);

    assertThat(feed.becomes(withToken("c", items(1, 2)))).isEmpty();
    assertThat(feed.becomes(withToken("d", items(1, 2)))).isEmpty();
  }

  @Test
  void undatedItemsThatRepeatTheirWordsAreStillNews() throws Exception {
    UnaryOperator<TestItem> alarm =
        entry -> entry.withDate(null).withTitle("Alarm").withBody("Door");
    UnaryOperator<TestItem> picture =
        entry -> entry.withDate(null).withTitle("Today").withBody(null);
    feed.becomes(alarm.apply(item(2)), alarm.apply(item(1)), picture.apply(item(11)));

    assertThat(feed.becomes(alarm.apply(item(3)), alarm.apply(item(2)), picture.apply(item(12))))
        .hasSize(2)
        .allMatch(ItemToPublish::isFresh);
  }

  @Test
  void aCorrectedSlugAndTitleAreAnEdit() throws Exception {
    String id = feed.becomes(item(1).withGuid(item(1).link())).get(0).id();
    String slug = "https://news.example/corrected";

    assertThat(feed.becomes(item(1).withGuid(slug).withLink(slug).withTitle("corrected")))
        .extracting(ItemToPublish::id, ItemToPublish::revision)
        .containsExactly(tuple(id, 2));
  }

  @Test
  void theItemsThatDidNotChangeStayEqual() throws Exception {
    feed.becomes(items(1, ItemChanges.MAX_DOCUMENT_ITEMS - 1));
    List<SeenItem> before = feed.seen.getItems();

    assertThat(feed.becomes(items(1, ItemChanges.MAX_DOCUMENT_ITEMS))).hasSize(1);
    assertThat(new HashSet<>(feed.seen.getItems()).containsAll(before)).isTrue();
  }

  private static List<TestItem> numbered(List<TestItem> items) {
    return IntStream.range(0, items.size()).mapToObj(i -> items.get(i).withGuid("n" + i)).toList();
  }

  private static List<TestItem> withToken(String token, List<TestItem> items) {
    return items.stream()
        .map(
            entry ->
                entry
                    .withDate(null)
                    .withGuid(entry.guid() + token)
                    .withLink(entry.link() + "?s=" + token))
        .toList();
  }
}
