package dev.penstock.bench.news;

import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Feeds as they are in the wild. A third share one host, which answers 429 now and then. A tenth
 * hang, fail or are malformed, on hosts of their own: a domain's limits hold for all its feeds.
 */
final class MixedFeeds implements Farm.Publisher {
  static final int HOSTS = 250;
  static final int THROTTLED_HOST = 0;

  private static final int BAD_HOSTS = 49;
  private static final int REQUESTS_PER_REFUSAL = 1_000;

  private final AtomicIntegerArray newest;
  private final Ledger ledger;
  private final SplittableRandom random = new SplittableRandom(1);

  // Guarded by this.
  private final long[] lastRequest;
  private final List<Double> gaps = new ArrayList<>();
  private int throttledRequests;

  private enum Kind {
    HEALTHY,
    THROTTLED,
    HANGING,
    FAILING,
    MALFORMED
  }

  MixedFeeds(int feeds, Ledger ledger) {
    newest = new AtomicIntegerArray(feeds);
    lastRequest = new long[feeds];
    this.ledger = ledger;
  }

  static int hostOf(int feed) {
    return switch (kindOf(feed)) {
      case THROTTLED -> THROTTLED_HOST;
      case HEALTHY -> 1 + BAD_HOSTS + feed / 2 % (HOSTS - 1 - BAD_HOSTS);
      default -> 1 + feed % BAD_HOSTS;
    };
  }

  private static Kind kindOf(int feed) {
    return switch (feed % 30) {
      case 0 -> Kind.HANGING;
      case 1 -> Kind.FAILING;
      case 2 -> Kind.MALFORMED;
      default -> feed % 30 < 13 ? Kind.THROTTLED : Kind.HEALTHY;
    };
  }

  /** Has one of the feeds that work post an item. */
  void post() {
    int feed;
    do {
      feed = random.nextInt(newest.length());
    } while (kindOf(feed) != Kind.HEALTHY && kindOf(feed) != Kind.THROTTLED);
    ledger.posted(Rss.guid(feed, newest.get(feed) + 1));
    newest.incrementAndGet(feed);
  }

  /** Returns and forgets the seconds between two polls of an unthrottled healthy feed. */
  synchronized List<Double> takeGaps() {
    List<Double> taken = List.copyOf(gaps);
    gaps.clear();
    return taken;
  }

  @Override
  public synchronized void answer(int feed, HttpServerRequest request) {
    switch (kindOf(feed)) {
      case HANGING -> request.response().setChunked(true).write("<rss>");
      case FAILING -> request.response().setStatusCode(500).end();
      case MALFORMED -> request.response().end("\u0000<<html><rs s>&;</chan");
      case THROTTLED -> {
        if (++throttledRequests % REQUESTS_PER_REFUSAL == 10) {
          request.response().setStatusCode(429).putHeader("Retry-After", "1").end();
        } else {
          Rss.USUAL.serve(request, feed, newest.get(feed));
        }
      }
      case HEALTHY -> {
        long now = System.nanoTime();
        if (lastRequest[feed] != 0) {
          gaps.add(Duration.ofNanos(now - lastRequest[feed]).toMillis() / 1000.0);
        }
        lastRequest[feed] = now;
        Rss.USUAL.serve(request, feed, newest.get(feed));
      }
    }
  }
}
