package dev.penstock.bench.news;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts the bytes that a broker appends to its logs from now on, as they are on disk: compressed,
 * and with transaction markers and offsets. The controller's log, which grows with time alone, is
 * left out. Logs also shrink, so {@link #sample} must be called often.
 */
final class KafkaWrites {
  private static final Duration SAMPLE_EVERY = Duration.ofMillis(500);

  private final File logs;
  private final Map<File, Long> lengths = new HashMap<>();
  private final Map<String, Long> byTopic = new TreeMap<>();

  KafkaWrites(Path logs) {
    this.logs = logs.toFile();
    sample();
    byTopic.clear();
    if (lengths.isEmpty()) {
      throw new IllegalStateException("There are no Kafka logs in " + logs);
    }
  }

  /** Keeps counting for this long. */
  void watch(Duration time) throws InterruptedException {
    for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; ) {
      Thread.sleep(Math.min(SAMPLE_EVERY.toMillis(), time.toMillis()));
      sample();
    }
  }

  /** Prints the bytes for each of {@code count} events, by topic, and returns their sum. */
  double printPer(long count) {
    byTopic.forEach(
        (topic, bytes) -> System.out.printf("%,14.1f  %s%n", (double) bytes / count, topic));
    return byTopic.values().stream().mapToDouble(Long::doubleValue).sum() / count;
  }

  private void sample() {
    for (File partition : children(logs)) {
      String topic = partition.getName().replaceFirst("-\\d+$", "");
      for (File segment : children(partition)) {
        if (segment.getName().endsWith(".log") && !topic.equals("__cluster_metadata")) {
          long length = segment.length();
          long growth = length - requireNonNullElse(lengths.put(segment, length), 0L);
          if (growth > 0) {
            byTopic.merge(topic, growth, Long::sum);
          }
        }
      }
    }
  }

  private static File[] children(File folder) {
    return requireNonNullElse(folder.listFiles(), new File[0]);
  }
}
