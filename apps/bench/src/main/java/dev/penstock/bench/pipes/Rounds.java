package dev.penstock.bench.pipes;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of contenders that took turns. */
final class Rounds {
  /** Runs the named contender once, and returns its figure. */
  @FunctionalInterface
  interface Measure {
    double of(String contender) throws Exception;
  }

  private final Map<String, List<Double>> figures = new LinkedHashMap<>();

  private Rounds() {}

  /**
   * Prints the title, each round and the medians. Every other round runs the contenders in reverse,
   * so that a drift in the machine's speed favours none. Rounds that warm up do not count.
   */
  static Rounds run(
      String title, Collection<String> contenders, int warmUps, int rounds, Measure measure)
      throws Exception {
    if (rounds < 1 || warmUps < 0) {
      throw new IllegalArgumentException("--rounds must be 1 or more, and --warm-ups 0 or more");
    }
    System.out.println(title);
    Rounds all = new Rounds();
    List<String> order = new ArrayList<>(contenders);
    for (int round = -warmUps; round < rounds; round++) {
      List<String> shown = new ArrayList<>();
      for (String name : order) {
        double figure = measure.of(name);
        shown.add(show(name, figure));
        if (round >= 0) {
          all.figures.computeIfAbsent(name, unused -> new ArrayList<>()).add(figure);
        }
      }
      System.out.printf(
          "  %s: %s%n", round < 0 ? "warm-up" : "round " + (round + 1), String.join("; ", shown));
      Collections.reverse(order);
    }
    System.out.println(
        contenders.stream()
            .map(name -> show(name, all.median(name)))
            .collect(Collectors.joining("; ", "  median: ", "")));
    return all;
  }

  /** Returns the contenders that {@code --only} names, or {@code usual} if it names none. */
  static List<String> chosen(List<String> only, List<String> usual, List<String> known) {
    if (!known.containsAll(only)) {
      throw new IllegalArgumentException("--only takes any of " + known + ", but got " + only);
    }
    return only.isEmpty() ? usual : only.stream().distinct().toList();
  }

  boolean has(String... contenders) {
    return figures.keySet().containsAll(List.of(contenders));
  }

  /** Returns the contender's figure in each round. */
  List<Double> of(String contender) {
    return figures.getOrDefault(contender, List.of());
  }

  double median(String contender) {
    return Quantiles.median().compute(of(contender));
  }

  static void printAtLeast(String what, double ratio, double target) {
    print(what, ratio, "at least", target, ratio >= target);
  }

  static void printAtMost(String what, double ratio, double target) {
    print(what, ratio, "at most", target, ratio <= target);
  }

  private static void print(String what, double ratio, String bound, double target, boolean met) {
    System.out.printf(
        "  %s: %.3fx (target %s %.2fx: %s)%n", what, ratio, bound, target, met ? "met" : "MISSED");
  }

  private static String show(String name, double figure) {
    return String.format("%s %,.0f", name, figure);
  }
}
