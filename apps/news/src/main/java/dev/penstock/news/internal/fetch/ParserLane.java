package dev.penstock.news.internal.fetch;

import static java.util.Comparator.comparingLong;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Threads that share their time fairly between bodies of different sizes. Bodies whose sizes round
 * up to the same power of two wait in one line, and each line gets as many bytes parsed as any
 * other (start-time fair queuing). So a body waits for about one body of each larger size, however
 * many there are, and no size waits for ever. This class is thread-safe.
 */
final class ParserLane implements AutoCloseable {
  private final ExecutorService threads;

  // A turn is a count of bytes. These three fields are guarded by this object.
  private final Queue<Job> waiting = new PriorityQueue<>(comparingLong(Job::turn));
  private final long[] nextTurnOfLine = new long[Long.SIZE + 1];
  private long currentTurn;

  private record Job(long turn, Runnable work) {}

  ParserLane(String name, int threads) {
    this.threads =
        Executors.newFixedThreadPool(
            threads,
            new ThreadFactoryBuilder()
                .setNameFormat("news-" + name + "-%d")
                .setDaemon(true)
                .build());
  }

  /** Returns an executor for work on a body of this many bytes. */
  Executor forSize(long bytes) {
    return work -> {
      add(Math.max(1, bytes), work);
      threads.execute(() -> next().run());
    };
  }

  private synchronized void add(long bytes, Runnable work) {
    int line = Long.numberOfLeadingZeros(bytes - 1);
    long turn = Math.max(currentTurn, nextTurnOfLine[line]);
    nextTurnOfLine[line] = turn + bytes;
    waiting.add(new Job(turn, work));
  }

  private synchronized Runnable next() {
    Job job = waiting.remove();
    currentTurn = job.turn();
    return job.work();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
