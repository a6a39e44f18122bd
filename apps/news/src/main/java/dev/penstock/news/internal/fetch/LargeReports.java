package dev.penstock.news.internal.fetch;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Lets a node have only a few megabytes of large reports on their way to the feeds set. Kafka's
 * partitions are queues, so a flood of them would keep every other feed's news waiting. A report
 * has arrived when its feed's next order comes. The smallest that waits goes first. Thread-safe.
 */
final class LargeReports {
  private static final long LARGE_BYTES = 256 << 10;
  private static final long MOST_BYTES_ON_THE_WAY = 6 << 20;

  /**
   * The next order may go to another node, or never come, so a turn ends after this time anyway.
   */
  private static final long TURN_SECONDS = 20;

  private static final CompletableFuture<?> AT_ONCE = completedFuture(null);

  private record Turn(String feed, long bytes, CompletableFuture<Void> begun) {}

  private final Queue<Turn> waiting = new PriorityQueue<>(Comparator.comparingLong(Turn::bytes));
  private final List<Turn> onTheWay = new ArrayList<>();

  /** Returns a future that completes when a feed may report about this many bytes. */
  CompletableFuture<?> turnOf(String feed, long bytes) {
    if (bytes < LARGE_BYTES) {
      return AT_ONCE;
    }
    Turn turn = new Turn(feed, bytes, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(turn);
    }
    end(unused -> false);
    return turn.begun();
  }

  void answered(String feed) {
    end(turn -> turn.feed().equals(feed));
  }

  /** Ends some turns, and begins those that then fit. */
  private void end(Predicate<Turn> ended) {
    List<Turn> begun = new ArrayList<>(0);
    synchronized (this) {
      onTheWay.removeIf(ended);
      while (!waiting.isEmpty() && fits(waiting.element())) {
        begun.add(waiting.element());
        onTheWay.add(waiting.remove());
      }
    }
    for (Turn turn : begun) {
      CompletableFuture.delayedExecutor(TURN_SECONDS, SECONDS).execute(() -> end(turn::equals));
      turn.begun().complete(null);
    }
  }

  private boolean fits(Turn turn) {
    return onTheWay.isEmpty()
        || onTheWay.stream().mapToLong(Turn::bytes).sum() + turn.bytes() <= MOST_BYTES_ON_THE_WAY;
  }
}
