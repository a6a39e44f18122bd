package dev.penstock.bench.pipes;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes records at an even pace, and times each until a committed reader has its result. */
final class SteadyLoad {
  /** The load begins once the results of this many records show that the contender is running. */
  private static final int PROBES = 100;

  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final Track track;
  private final int perSecond;
  private final int keys;
  private final int firstTimed;
  private final int records;

  /** The load runs for one second more than {@code seconds}, and its first second is not timed. */
  SteadyLoad(Track track, int perSecond, int seconds, int keys) {
    this.track = track;
    this.perSecond = perSecond;
    this.keys = keys;
    this.firstTimed = PROBES + perSecond;
    this.records = firstTimed + perSecond * seconds;
  }

  double medianMillis(Track.Contender contender) throws Exception {
    AtomicLongArray written = new AtomicLongArray(records);
    double[] millis = new double[records];
    try (AutoCloseable cleanUp = track.deletingNewTopics();
        Producer<String, String> producer = track.producer(0)) {
      String from = track.newTopic();
      String to = track.newTopic();
      try (Output output = new Output(track.settings(), to, new OutputCheck(records, keys))) {
        try (AutoCloseable running = contender.start(from, to)) {
          for (int number = 0; number < PROBES; number++) {
            send(producer, from, number);
          }
          output.readUpTo(PROBES, (record, number) -> {});
          CompletableFuture<Void> writing =
              CompletableFuture.runAsync(() -> write(producer, from, written));
          output.readUpTo(
              records,
              (record, number) -> millis[number] = (System.nanoTime() - written.get(number)) / 1e6);
          writing.join();
        }
        output.readRest();
      }
    }
    warnIfNotSteady(written, millis);
    return median(millis, firstTimed, records);
  }

  private void write(Producer<String, String> producer, String topic, AtomicLongArray written) {
    long began = System.nanoTime();
    for (int number = PROBES; number < records; number++) {
      long due = began + (number - PROBES) * SECOND / perSecond;
      while (System.nanoTime() < due) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      written.set(number, System.nanoTime());
      send(producer, topic, number);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the check of the output.
  private void send(Producer<String, String> producer, String topic, int number) {
    producer.send(new ProducerRecord<>(topic, Work.key(number, keys), Work.value(number)));
  }

  /** Under a load that is too high, the time measures the length of the run and nothing else. */
  private void warnIfNotSteady(AtomicLongArray written, double[] millis) {
    double pace = (records - PROBES) * 1e9 / (written.get(records - 1) - written.get(PROBES));
    if (pace < 0.95 * perSecond) {
      System.out.printf("  Warning: only %,.0f records a second were written.%n", pace);
    }
    double first = median(millis, firstTimed, firstTimed + perSecond);
    double last = median(millis, records - perSecond, records);
    if (last > 1.5 * first) {
      System.out.printf(
          "  Warning: the time grew from %,.0f to %,.0f ms, so the load may be too high.%n",
          first, last);
    }
  }

  private static double median(double[] values, int from, int to) {
    return Quantiles.median().computeInPlace(Arrays.copyOfRange(values, from, to));
  }
}
