package dev.penstock.news.internal.feeds;

import static dev.penstock.news.support.TestItem.rss;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.news.internal.feeds.NewsTester.AddedFeed;
import dev.penstock.schemas.news.HubLink;
import dev.penstock.schemas.news.HubReply;
import dev.penstock.schemas.news.HubRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HubSubscriberTest {
  @RegisterExtension static final NewsTester news = new NewsTester();

  private final String hub = news.server.page().url();
  private final String topic = news.server.page().url();
  private final AddedFeed feed = news.add(news.server.page().serves(naming(hub)));

  @Test
  void theHubsTopicIsSubscribedToAndNeverReplacesTheUrl() {
    assertThat(news.hubRequests)
        .extracting(request -> request.getSubscription().getLink())
        .containsExactly(new HubLink(hub, topic));
    assertThat(feed.state().getUrl()).isEqualTo(feed.page.url());
  }

  @Test
  void aLeaseIsRenewedBeforeItEnds() {
    grant(ofHours(4));

    news.advance(ofHours(2));
    assertThat(news.hubRequests).hasSize(1);
    news.advance(ofMinutes(61));
    assertThat(news.hubRequests).hasSizeGreaterThan(1).noneMatch(HubRequest::getUnsubscribe);
  }

  @Test
  void pollingGoesOnSlowlyUnderALease() {
    grant(ofDays(10));

    feed.awaitPoll();

    assertThat(feed.interval()).isEqualTo(ofHours(6));
  }

  @Test
  void aHubThatNeverVerifiesIsAskedAgainAndPollingKeepsItsPace() {
    feed.awaitPoll();
    feed.awaitPoll();

    assertThat(news.hubRequests).hasSize(2);
    assertThat(feed.interval()).isLessThan(ofMinutes(2));
  }

  @Test
  void aHubThatWithdrawsItsLeaseBringsTheNextPollForward() {
    grant(ofDays(10));
    feed.awaitPoll();

    feed.tell(new HubReply(feed.state().getSubscription().getToken(), 0L, "denied"));

    assertThat(feed.interval()).isLessThan(ofMinutes(2));
  }

  @Test
  void aLinkHeaderWinsAndTheOldHubIsLeft() {
    String other = news.server.page().url();
    feed.page.serves(naming(hub) + " ", "Link", "<" + other + ">; rel=\"hub\"");

    feed.poll();

    assertThat(news.hubRequests)
        .extracting(r -> r.getSubscription().getLink().getHub(), HubRequest::getUnsubscribe)
        .containsExactlyInAnyOrder(tuple(hub, false), tuple(hub, true), tuple(other, false));
  }

  private void grant(Duration lease) {
    feed.tell(new HubReply(feed.state().getSubscription().getToken(), lease.toMillis(), null));
  }

  private String naming(String hubUrl) {
    return rss(
        "<atom:link rel='hub' href='%s'/><atom:link rel='self' href='%s'/>"
            .formatted(hubUrl, topic),
        List.of());
  }
}
