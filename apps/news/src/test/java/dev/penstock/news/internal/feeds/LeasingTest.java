package dev.penstock.news.internal.feeds;

import static dev.penstock.news.support.Entry.rss;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.news.internal.feeds.Rig.Watched;
import dev.penstock.schemas.news.HubLink;
import dev.penstock.schemas.news.HubReply;
import dev.penstock.schemas.news.HubRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LeasingTest {
  @RegisterExtension static final Rig rig = new Rig();

  private final String hub = rig.server.page().url();
  private final String topic = rig.server.page().url();
  private final Watched feed = rig.add(rig.server.page().serves(naming(hub)));

  @Test
  void theHubsTopicIsSubscribedToAndNeverReplacesTheUrl() {
    assertThat(rig.hubRequests)
        .extracting(request -> request.getSubscription().getLink())
        .containsExactly(new HubLink(hub, topic));
    assertThat(feed.state().getUrl()).isEqualTo(feed.page.url());
  }

  @Test
  void aLeaseIsRenewedBeforeItEnds() {
    grant(ofHours(4));

    rig.advance(ofHours(2));
    assertThat(rig.hubRequests).hasSize(1);
    rig.advance(ofMinutes(61));
    assertThat(rig.hubRequests).hasSizeGreaterThan(1).noneMatch(HubRequest::getUnsubscribe);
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

    assertThat(rig.hubRequests).hasSize(2);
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
    String other = rig.server.page().url();
    feed.page.serves(naming(hub) + " ", "Link", "<" + other + ">; rel=\"hub\"");

    feed.poll();

    assertThat(rig.hubRequests)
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
