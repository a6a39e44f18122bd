package dev.penstock.pipe.internal.cluster;

import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.step.Failures;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a consumer's loop on a thread of its own. A failure is logged, and the loop goes on after a
 * pause.
 */
public final class ConsumerThread implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumerThread.class);
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(10);

  private final String subject;
  private final Consumer<byte[], byte[]> consumer;
  private final Runnable turn;
  private final Runnable cleanUp;
  private final Thread thread = ThreadWorkers.daemons("follower").newThread(this::run);
  private volatile boolean closed;

  /**
   * Prepares the thread.
   *
   * @param subject what is followed, for the log
   * @param turn polls once, and handles the records
   * @param cleanUp runs after the last turn
   */
  public ConsumerThread(
      String subject, Consumer<byte[], byte[]> consumer, Runnable turn, Runnable cleanUp) {
    this.subject = subject;
    this.consumer = consumer;
    this.turn = turn;
    this.cleanUp = cleanUp;
  }

  public void start() {
    thread.start();
  }

  /** Tells the thread to stop, and waits a while for it. */
  @Override
  public void close() {
    closed = true;
    if (thread.getState() == Thread.State.NEW) {
      run();
      return;
    }
    consumer.wakeup();
    LockSupport.unpark(thread);
    try {
      thread.join(LONGEST_CLOSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    while (!closed) {
      try {
        turn.run();
      } catch (RuntimeException | LinkageError | AssertionError e) {
        if (!closed) {
          LOG.warn("Cannot follow {}: {}", subject, Failures.oneLine(e));
          LockSupport.parkNanos(PAUSE.toNanos());
        }
      }
    }
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    cleanUp.run();
  }
}
