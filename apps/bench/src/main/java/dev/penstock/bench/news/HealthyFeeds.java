package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Feeds that behave well, on a server of their own. They time each item from when it is posted
 * until a subscriber has it.
 */
final class HealthyFeeds implements AutoCloseable {
  /** So many that no item leaves its document before it is read, however late that is. */
  private static final int ROOM = 10_000;

  private static final int TEXT_BYTES = 4_000;

  private final int count;
  private final Farm farm;
  private final AtomicInteger newest;
  private final AtomicInteger delivered = new AtomicInteger();
  private final Map<String, Long> underWay = new ConcurrentHashMap<>();
  private final Queue<Double> delays = new ConcurrentLinkedQueue<>();

  /** Serves {@code count} feeds of about this size, on the first domains of a {@link Farm}. */
  HealthyFeeds(int count, int bytes) {
    this.count = count;
    AtomicInteger items = new AtomicInteger(Math.max(1, bytes / TEXT_BYTES));
    Rss rss = Rss.withTextsOf(TEXT_BYTES, ROOM);
    newest = items;
    farm = new Farm(count, (feed, request) -> rss.serve(request, feed, items.get()));
  }

  void addTo(NewsNode node) {
    List<String> urls = IntStream.range(0, count).mapToObj(farm::url).toList();
    for (String url : urls) {
      node.follow(node.add(Map.of("url", url)).path("channel").asText(), this::arrived);
    }
    node.awaitRead(urls);
  }

  /** Posts an item in each feed. */
  void post() {
    for (int feed = 0; feed < count; feed++) {
      underWay.put(Rss.guid(feed, newest.get() + 1), System.nanoTime());
    }
    newest.incrementAndGet();
  }

  private void arrived(String guid) {
    underWay.computeIfPresent(
        guid,
        (same, posted) -> {
          delivered.incrementAndGet();
          delays.add((System.nanoTime() - posted) / 1e9);
          return null;
        });
  }

  int delivered() {
    return delivered.get();
  }

  boolean allArrived() {
    return underWay.isEmpty();
  }

  /** Returns the delays so far in words, and forgets them. */
  String takeDelays() {
    List<Double> taken = List.copyOf(delays);
    delays.clear();
    Map<Integer, Double> delay = Quantiles.percentiles().indexes(50, 100).compute(taken);
    return "%d items, median delay %.1f s, longest %.1f s"
        .formatted(taken.size(), delay.get(50), delay.get(100));
  }

  @Override
  public void close() {
    farm.close();
  }
}
