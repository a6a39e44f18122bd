package dev.penstock.bench.pipes;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The numbered records that every contender reads, and the call that it makes for each. Flink's
 * process loads this class too, so it uses the JDK alone.
 */
final class Work {
  static final int CALL_MILLIS = 100;
  private static final int VALUE_BYTES = 512;
  private static final int DIGITS = 10;
  private static final String PADDING = "x".repeat(VALUE_BYTES - DIGITS);
  private static final ScheduledExecutorService CALLEE =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "callee");
            thread.setDaemon(true);
            return thread;
          });

  private Work() {}

  /** The keys come round in turn. */
  static String key(int number, int keys) {
    return "key" + number % keys;
  }

  static String value(int number) {
    String digits = Integer.toString(number);
    return PADDING + "0".repeat(DIGITS - digits.length()) + digits;
  }

  /** A result differs from its input, so that a record which skipped the work is noticed. */
  static String result(String value) {
    return value.substring(1) + "!";
  }

  /** Returns the number of the record that this is the result of, or -1 if it is no result. */
  static int numberOf(String result) {
    if (result.length() != VALUE_BYTES) {
      return -1;
    }
    try {
      int number = Integer.parseInt(result, VALUE_BYTES - 1 - DIGITS, VALUE_BYTES - 1, 10);
      return result.equals(result(value(number))) ? number : -1;
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  /** Returns the most calls a second that this many at once can make. */
  static double limit(int concurrency) {
    return concurrency * 1000.0 / CALL_MILLIS;
  }

  /** Holds the thread for the time of one call, and then returns the answer. */
  static <T> T blocking(T answer) {
    try {
      Thread.sleep(CALL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("A call was interrupted", e);
    }
    return answer;
  }

  /** Returns a future that a scheduler completes with the answer after the time of one call. */
  @SuppressWarnings("FutureReturnValueIgnored") // Completing a future cannot fail.
  static <T> CompletableFuture<T> later(T answer) {
    CompletableFuture<T> future = new CompletableFuture<>();
    CALLEE.schedule(() -> future.complete(answer), CALL_MILLIS, TimeUnit.MILLISECONDS);
    return future;
  }
}
