package dev.penstock.news.internal.feeds;

import static dev.penstock.news.support.TestItem.item;
import static dev.penstock.news.support.TestItem.items;
import static dev.penstock.news.support.TestItem.rss;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.news.internal.feeds.NewsTester.AddedFeed;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.RemoveFeed;
import dev.penstock.testing.FeedServer.Page;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScheduleTest {
  @RegisterExtension static final NewsTester news = new NewsTester();

  private int posted;

  @Test
  void theIntervalFollowsThePostingRateWithinTheBounds() {
    AddedFeed feed = news.watching();

    postEvery(feed, ofSeconds(30), ofMinutes(5));
    assertThat(feed.interval()).isBetween(ofMinutes(1), ofSeconds(66));
    postEvery(feed, ofHours(1), ofHours(8));
    assertThat(feed.interval()).isBetween(ofMinutes(7), ofMinutes(15));
    postEvery(feed, ofDays(7), ofDays(15));
    assertThat(feed.interval()).isBetween(ofMinutes(324), ofHours(6));
    postEvery(feed, ofSeconds(30), ofHours(10));
    assertThat(feed.interval()).isLessThan(ofMinutes(2));
  }

  private void postEvery(AddedFeed feed, Duration gap, Duration span) {
    int earlier = posted;
    Instant start = news.now();
    while (news.now().isBefore(start.plus(span))) {
      posted = earlier + (int) Duration.between(start, feed.state().getNextPoll()).dividedBy(gap);
      feed.page.serves(rss(items(Math.max(1, posted - 19), posted)));
      feed.awaitPoll();
    }
  }

  @Test
  void feedsAddedTogetherDriftApart() {
    List<Duration> intervals =
        IntStream.range(0, 5).mapToObj(i -> news.watching().interval()).toList();

    assertThat(intervals)
        .doesNotHaveDuplicates()
        .allSatisfy(wait -> assertThat(wait).isBetween(ofMinutes(1), ofSeconds(66)));
  }

  @Test
  void ttlMaxAgeAndExpiresLengthenTheIntervalUpToItsBound() {
    AddedFeed feed = news.watching();

    feed.page.serves(rss(), "Cache-Control", "public, max-age=1800");
    feed.poll();
    assertThat(feed.interval()).isBetween(ofMinutes(30), ofMinutes(33));

    feed.page.serves(
        rss(), "Date", "Mon, 01 Jan 2024 00:00:00 GMT", "Expires", "Mon, 01 Jan 2024 02:00:00 GMT");
    feed.poll();
    assertThat(feed.interval()).isBetween(ofMinutes(120), ofMinutes(132));

    feed.page.serves(rss("<ttl>60</ttl>", List.of()));
    feed.poll();
    assertThat(feed.interval()).isBetween(ofMinutes(60), ofMinutes(66));

    feed.page.serves(rss(), "Cache-Control", "max-age=31536000");
    feed.poll();
    assertThat(feed.interval()).isEqualTo(ofHours(6));
  }

  @Test
  void aHintHoldsAFeedBackForNoMoreThanTwiceTheGapBetweenItsPosts() {
    AddedFeed feed = news.watching();
    Instant start = news.now();
    while (news.now().isBefore(start.plus(ofHours(5)))) {
      int count = (int) Duration.between(start, feed.state().getNextPoll()).dividedBy(ofMinutes(5));
      feed.page.serves(rss("<ttl>60</ttl>", items(1, count)));
      feed.awaitPoll();
    }

    assertThat(feed.interval()).isLessThan(ofMinutes(20));
  }

  @Test
  void theSyndicationModulesUpdatePeriodIsNoFloor() {
    String hourly =
        "<updatePeriod xmlns='http://purl.org/rss/1.0/modules/syndication/'>hourly</updatePeriod>";
    assertThat(news.add(news.server.page().serves(rss(hourly, List.of()))).interval())
        .isLessThan(ofMinutes(2));
  }

  @Test
  void aRaisedBoundCountsFromTheLastPollAlsoIfThatFoundNothing() {
    AddedFeed feed = news.watching();
    feed.change(FeedSettings.newBuilder().setMaxInterval(5_000L));
    for (int poll = 0; poll < 5; poll++) {
      feed.awaitPoll();
    }
    Instant lastPoll = feed.state().getLastPoll();

    feed.change(FeedSettings.newBuilder().setMinInterval(60_000L).setMaxInterval(60_000L));

    assertThat(feed.interval()).isEqualTo(ofSeconds(60));
    feed.awaitPoll();
    assertThat(feed.state().getLastPoll()).isEqualTo(lastPoll.plusSeconds(60));
  }

  @Test
  void aFeedsOwnBoundTakesEffectAtOnce() {
    AddedFeed feed = news.watching();

    feed.change(FeedSettings.newBuilder().setMaxInterval(5_000L));

    assertThat(feed.interval()).isEqualTo(ofSeconds(5));
    feed.awaitPoll();
  }

  @Test
  void aServerThatAlwaysAnswers304IsAskedUnconditionallyOnceADay() {
    Page page = news.server.page().servesTagged(rss(item(1)), "\"stuck\"");
    AddedFeed feed =
        news.add(page, FeedSettings.newBuilder().setUrl(page.url()).setMinInterval(3_600_000L));
    news.published();
    page.servesTagged(rss(item(2), item(1)), "\"stuck\"");
    Instant start = news.now();

    while (news.now().isBefore(start.plus(ofHours(60)))) {
      feed.awaitPoll();
    }

    assertThat(news.titles()).containsExactly("item 2");
    assertThat(page.requests())
        .filteredOn(asked -> asked.header("If-None-Match") == null)
        .hasSize(3);
  }

  @Test
  void errorsForDaysBackOffToTheBoundAndNeverSwitchTheFeedOff() {
    AddedFeed feed = news.watching(item(1));
    feed.page.answers(500);
    List<Duration> waits = new ArrayList<>();
    for (int i = 0; i < 25; i++) {
      feed.awaitPoll();
      waits.add(feed.interval());
    }

    assertThat(waits.subList(0, 10)).isSorted().first().matches(wait -> wait.toSeconds() <= 66);
    assertThat(waits.subList(10, 25))
        .allSatisfy(wait -> assertThat(wait).isBetween(ofMinutes(324), ofHours(6)));
    assertThat(feed.state().getLastError()).isEqualTo("HTTP 500 Internal Server Error");

    feed.page.serves(rss(item(2), item(1)));
    feed.awaitPoll();
    assertThat(news.titles()).containsExactly("item 2");
    assertThat(feed.state().getLastError()).isNull();
  }

  @Test
  void a410SwitchesTheFeedOffUntilSomeoneRefreshesIt() {
    AddedFeed feed = news.watching();
    feed.page.answers(410);
    feed.poll();
    news.advance(ofDays(3));

    assertThat(feed.page.requests()).hasSize(2);
    assertThat(feed.state().getNextPoll()).isNull();
    assertThat(feed.becomes(item(1))).hasSize(1);
    assertThat(feed.state().getNextPoll()).isNotNull();
  }

  @Test
  void aPausedFeedIsLeftAloneAndCatchesUpWhenResumed() {
    AddedFeed feed = news.watching(item(1));
    feed.change(FeedSettings.newBuilder().setPaused(true));
    feed.page.serves(rss(item(2), item(1)));
    news.advance(ofDays(3));
    assertThat(feed.page.requests()).hasSize(1);

    feed.change(FeedSettings.newBuilder().setPaused(false));

    assertThat(news.titles()).containsExactly("item 2");
  }

  @Test
  void aLateOutcomeRevivesNoRemovedFeedAndCountsForNoNewOne() {
    AddedFeed feed = news.watching();
    List<FeedEvent> late = news.intercept(() -> feed.becomes(item(1)));
    feed.tell(new RemoveFeed());

    late.forEach(event -> feed.tell(event.getEvent()));
    assertThat(news.state(Stores.FEEDS, feed.id)).isEmpty();

    news.intercept(
        () -> {
          news.add(feed.page);
          late.forEach(event -> feed.tell(event.getEvent()));
        });
    assertThat(late).isNotEmpty();
    assertThat(news.published()).isEmpty();
  }

  @Test
  void aPollThatNeverComesBackIsReplaced() {
    AddedFeed feed = news.watching();
    news.intercept(() -> feed.becomes(item(1)));

    news.advance(ofMinutes(11));

    assertThat(news.titles()).containsExactly("item 1");
  }

  @Test
  void itemsThatTravelAheadOfTheirResultWaitForItAcrossARestart() {
    AddedFeed feed = news.watching();
    String body = "word ".repeat(10_000);
    List<FeedEvent> events =
        news.intercept(
            () -> feed.becomes(items(1, 12).stream().map(e -> e.withBody(body)).toList()));
    List<FeedEvent> ahead = events.subList(0, events.size() - 1);
    assertThat(ahead).isNotEmpty().allMatch(event -> event.getEvent() instanceof ItemBatch);

    ahead.forEach(event -> feed.tell(event.getEvent()));
    assertThat(news.published()).isEmpty();
    news.intercept(news::restart);
    feed.tell(events.get(ahead.size()).getEvent());

    assertThat(news.published()).hasSize(12);
    assertThat(feed.state().getStaged()).isZero();
  }
}
