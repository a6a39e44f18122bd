package dev.penstock.bench.news;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times named things from when they leave to when they arrive. Thread-safe. */
final class Latencies {
  private static final int ROUNDS = 3;

  private final Map<String, Long> underWay = new ConcurrentHashMap<>();
  private final Queue<Double> millis = new ConcurrentLinkedQueue<>();

  /** Each figure is the median over the rounds, in milliseconds. */
  record Summary(double median, double p99) {}

  void left(String name) {
    underWay.put(name, System.nanoTime());
  }

  void arrived(String name) {
    Long left = underWay.remove(name);
    if (left != null) {
      millis.add((System.nanoTime() - left) / 1e6);
    }
  }

  /** Lets the traffic run, and prints each round. */
  Summary measure(String who, Duration round) throws InterruptedException {
    List<Double> medians = new ArrayList<>();
    List<Double> tails = new ArrayList<>();
    for (int i = 0; i < ROUNDS; i++) {
      millis.clear();
      Thread.sleep(round.toMillis());
      List<Double> samples = List.copyOf(millis);
      if (samples.isEmpty()) {
        throw new IllegalStateException("Nothing arrived from " + who);
      }
      medians.add(Quantiles.median().compute(samples));
      tails.add(Quantiles.percentiles().index(99).compute(samples));
      System.out.printf(
          "%s: %.0f items/s, median %.0f ms, p99 %.0f ms%n",
          who, samples.size() * 1000.0 / round.toMillis(), medians.get(i), tails.get(i));
    }
    return new Summary(Quantiles.median().compute(medians), Quantiles.median().compute(tails));
  }
}
