package dev.penstock.news.internal.feeds;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.penstock.news.internal.feeds.FeedCommands.Addition;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.schemas.news.AddFeed;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FeedSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the commands against a host whose partitions can be made to stop applying events. */
class FeedCommandsTest {
  private static final int PARTITIONS = 200;

  private final Map<String, Feed> applied = new ConcurrentHashMap<>();
  private final Set<Integer> stopped = ConcurrentHashMap.newKeySet();
  private final AtomicInteger sent = new AtomicInteger();
  private final PipeSpace space =
      Reflection.newProxy(
          PipeSpace.class,
          (proxy, get, arguments) ->
              completedFuture(
                  Optional.ofNullable(
                      arguments[1].equals(Stores.FEEDS) ? applied.get(arguments[2]) : null)));
  private final PipeHost host =
      Reflection.newProxy(
          PipeHost.class,
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "space" -> space;
                case "partitionOf" -> partitionOf((String) arguments[0]);
                default -> completedFuture(send((String) arguments[1], (FeedEvent) arguments[2]));
              });
  private final FeedCommands commands =
      new FeedCommands(host, new FeedDirectory(host), Duration.ofMillis(500));

  @Test
  void aListIsStoredWholeButNotAcknowledgedWhileAnyPartitionIsBehind() {
    List<Addition> list = IntStream.range(0, 5_100).mapToObj(FeedCommandsTest::addition).toList();
    stopped.add(partitionOf(list.get(0).id()));

    assertThatThrownBy(() -> commands.addAll(list).join()).matches(FeedCommands::isPending);
    assertThat(sent).hasValue(list.size());
  }

  @Test
  void aCommandIsNotTakenAsAppliedBecauseALaterOneOvertookIt() {
    Addition addition = addition(1);
    Feed feed = FeedEdits.create(addition.settings(), Instant.EPOCH);
    feed.setStamp(Long.MAX_VALUE / 2);
    applied.put(feed.getId(), feed);
    stopped.add(partitionOf(feed.getId()));

    assertThatThrownBy(() -> commands.add(addition).join()).matches(FeedCommands::isPending);
  }

  private Void send(String id, FeedEvent event) {
    sent.incrementAndGet();
    if (stopped.contains(partitionOf(id))) {
      return null;
    }
    AddFeed add = (AddFeed) event.getEvent();
    Feed feed = FeedEdits.create(add.getSettings(), Instant.EPOCH);
    feed.setStamp(add.getStamp());
    applied.put(id, feed);
    return null;
  }

  private static int partitionOf(String id) {
    return Math.floorMod(id.hashCode(), PARTITIONS);
  }

  private static Addition addition(int number) {
    return Addition.of(FeedSettings.newBuilder().setUrl("https://a.example/" + number).build());
  }
}
