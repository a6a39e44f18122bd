package dev.penstock.cli.release;

import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes the metrics in a scrape: their names, types and labels. */
final class Metrics {
  private static final Pattern TYPE = Pattern.compile("# TYPE (\\w+) (\\w+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

  /** The labels whose values are a fixed list, which queries name. */
  private static final Set<String> ENUMERATED = Set.of("kind", "outcome", "place", "protocol");

  private Metrics() {}

  static Contract of(String scrape) {
    Contract contract = new Contract();
    String metric = "";
    for (String line : scrape.lines().filter(Metrics::isAlwaysThere).toList()) {
      Matcher type = TYPE.matcher(line);
      if (type.matches()) {
        metric = type.group(1);
        contract.state(metric, "is a " + type.group(2));
      } else if (!line.startsWith("#")) {
        for (MatchResult label : LABEL.matcher(line).results().toList()) {
          String name = label.group(1);
          contract.state(
              metric, "label " + name + (ENUMERATED.contains(name) ? "=" + label.group(2) : ""));
        }
      }
    }
    return contract;
  }

  /** Which meters of garbage collection exist depends on the collector, and on whether it ran. */
  private static boolean isAlwaysThere(String line) {
    return !line.contains("jvm_gc_");
  }
}
