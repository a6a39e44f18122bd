package dev.penstock.news.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.pipe.ViewKey;
import dev.penstock.schemas.news.Access;
import dev.penstock.schemas.news.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedIndexTest {
  private static final int PAGE = 17;
  private static final Map<String, Comparator<Feed>> ORDERS =
      Map.of(
          "id", comparing(Feed::getId),
          "url", comparing(Feed::getUrl),
          "title", comparing(feed -> title(feed).toLowerCase(Locale.ROOT)),
          "topic", comparing(feed -> requireNonNullElse(feed.getTopic(), "")),
          "added", comparing(Feed::getAdded),
          "lastItem", comparing(feed -> requireNonNullElse(feed.getLastItem(), Instant.EPOCH)),
          "failures", comparing(Feed::getFailures));

  private final Random random = new Random(1);
  private final List<FeedIndex> partitions = new ArrayList<>();
  private final Map<String, Feed> feeds = new HashMap<>();
  @TempDir private Path folder;

  /** Adds, changes and removes feeds at random, with a query now and then to make segments. */
  @BeforeEach
  void fill() throws IOException {
    for (int partition = 0; partition < 3; partition++) {
      partitions.add(new FeedIndex(folder.resolve("p" + partition)));
    }
    for (int step = 1; step <= 400; step++) {
      int number = random.nextInt(150);
      Feed feed = randomFeed(number);
      ViewKey key = new ViewKey(feed.getId().getBytes(UTF_8), "");
      if (random.nextInt(8) == 0) {
        partitions.get(number % 3).remove(key);
        feeds.remove(feed.getId());
      } else {
        partitions.get(number % 3).put(key, feed);
        feeds.put(feed.getId(), feed);
      }
      if (step % 150 == 0) {
        page(FeedFilter.ALL, FeedOrder.BY_ID, null);
      }
    }
  }

  @AfterEach
  void close() throws IOException {
    for (FeedIndex partition : partitions) {
      partition.close();
    }
  }

  @Test
  void everyOrderGivesEachFeedOnceInFullPages() throws IOException {
    for (FeedColumn column : FeedColumn.values()) {
      Comparator<Feed> order = ORDERS.get(column.field()).thenComparing(Feed::getId);

      assertThat(all(FeedFilter.ALL, FeedOrder.parse(column.field())))
          .isEqualTo(feeds.values().stream().sorted(order).toList());
      assertThat(all(FeedFilter.ALL, FeedOrder.parse("-" + column.field())))
          .isEqualTo(feeds.values().stream().sorted(order.reversed()).toList());
    }
  }

  @Test
  void eachFilterKeepsTheFeedsThatMeetIt() throws IOException {
    Instant time = Instant.ofEpochSecond(5);

    assertKeeps(filter("tech", List.of(), "", null), feed -> "tech".equals(feed.getTopic()));
    assertKeeps(
        filter(null, List.of("desk:a:b", "tier"), "", null),
        feed -> "a:b".equals(feed.getLabels().get("desk")) && feed.getLabels().containsKey("tier"));
    assertKeeps(filter(null, List.of(), "ÜRICH", null), feed -> title(feed).equals("Zürich"));
    assertKeeps(filter(null, List.of(), "example/12", null), feed -> feed.getUrl().contains("/12"));
    assertKeeps(
        filter(null, List.of(), "", time),
        feed -> !requireNonNullElse(feed.getLastItem(), feed.getAdded()).isAfter(time));
  }

  @Test
  void aLateFeedIsOverdueUnlessItFailsOrIsPaused() throws IOException {
    Set<String> late = Set.copyOf(feeds.keySet().stream().sorted().limit(60).toList());
    Predicate<Feed> healthy = feed -> !feed.getPaused() && feed.getFailures() == 0;

    assertKeeps(statuses(late, "overdue"), healthy.and(feed -> late.contains(feed.getId())));
    assertKeeps(statuses(late, "ok", "new"), healthy.and(feed -> !late.contains(feed.getId())));
    assertKeeps(statuses(late, "paused", "failing"), healthy.negate());
  }

  @Test
  void aCursorOfTheFirstReleaseGoesOnAfterItsFeed() throws IOException {
    List<String> ids = feeds.keySet().stream().sorted().toList();
    String cursor =
        "2." + Base64.getUrlEncoder().encodeToString((ids.get(9) + "\0").getBytes(UTF_8));

    assertThat(page(FeedFilter.ALL, FeedOrder.BY_ID, cursor).feeds())
        .map(Feed::getId)
        .isEqualTo(ids.subList(10, 10 + PAGE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Position.parse(cursor, FeedOrder.parse("url")))
        .withMessageContaining("the same 'sort'");
  }

  @Test
  void anIndexGoesOnFromItsPositionUnlessItsFilesAreDamaged() throws IOException {
    partitions.get(0).save("here");
    partitions.get(0).close();
    partitions.set(0, new FeedIndex(folder.resolve("p0")));

    assertThat(partitions.get(0).savedPosition()).contains("here");
    assertKeeps(FeedFilter.ALL, feed -> true);

    partitions.get(0).close();
    try (Stream<Path> files = Files.list(folder.resolve("p0"))) {
      Path data = files.max(comparing(file -> file.toFile().length())).orElseThrow();
      byte[] bytes = Files.readAllBytes(data);
      bytes[bytes.length / 2]++;
      Files.write(data, bytes);
    }
    partitions.set(0, new FeedIndex(folder.resolve("p0")));

    assertThat(partitions.get(0).savedPosition()).isEmpty();
  }

  private void assertKeeps(FeedFilter filter, Predicate<Feed> wanted) throws IOException {
    assertThat(all(filter, FeedOrder.BY_ID))
        .isNotEmpty()
        .isEqualTo(feeds.values().stream().filter(wanted).sorted(ORDERS.get("id")).toList());
  }

  private List<Feed> all(FeedFilter filter, FeedOrder order) throws IOException {
    FeedPage page = page(filter, order, null);
    List<Feed> all = new ArrayList<>(page.feeds());
    while (page.next() != null) {
      assertThat(page.feeds()).hasSize(PAGE);
      assertThat(page.next()).hasSizeLessThan(400);
      page = page(filter, order, page.next());
      assertThat(page.feeds()).isNotEmpty();
      all.addAll(page.feeds());
    }
    assertThat(page.total()).isEqualTo(all.size());
    return all;
  }

  private FeedPage page(FeedFilter filter, FeedOrder order, String after) throws IOException {
    FeedQuery query =
        new FeedQuery(filter, order, after == null ? null : Position.parse(after, order), PAGE);
    List<Matches> answers = new ArrayList<>();
    for (FeedIndex partition : partitions) {
      answers.add(partition.answer(query));
    }
    return FeedPage.of(query, answers);
  }

  private static FeedFilter filter(String topic, List<String> labels, String text, Instant silent) {
    return new FeedFilter(Set.of(), Set.of(), topic, labels, text, silent, Set.of());
  }

  private static FeedFilter statuses(Set<String> late, String... statuses) {
    return new FeedFilter(Set.of(statuses), late, null, List.of(), "", null, Set.of());
  }

  private static String title(Feed feed) {
    return requireNonNullElse(feed.getTitle(), "");
  }

  private Feed randomFeed(int number) {
    String url = "https://a.example/" + number;
    Instant lastItem = oneOf(null, Instant.ofEpochSecond(1 + random.nextInt(300)));
    return Feed.newBuilder()
        .setId(FeedEdits.idOf(url))
        .setUrl(url)
        .setAccess(new Access("https://a.example", null, Map.of()))
        .setValidators(FeedEdits.noValidators())
        .setAdded(Instant.ofEpochSecond(random.nextInt(10)))
        .setTitle(oneOf(null, "apple", "Banana", "Zürich", "Новости", "long ".repeat(200)))
        .setTopic(oneOf(null, "tech", "tech-news"))
        .setLabels(oneOf(Map.of(), Map.of("desk", "a:b"), Map.of("desk", "a:b", "tier", "1")))
        .setPaused(random.nextInt(5) == 0)
        .setFailures(oneOf(0, 0, 0, 2, 200))
        .setLastPoll(oneOf(null, Instant.EPOCH))
        .setLastItem(lastItem)
        .setPostingGap(lastItem == null ? 0 : 1)
        .build();
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
