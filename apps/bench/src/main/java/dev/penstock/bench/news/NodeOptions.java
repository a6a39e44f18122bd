package dev.penstock.bench.news;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Lets a run be profiled, or tried with other settings. */
final class NodeOptions {
  @Option(names = "--jvm", description = "An option for the node's JVM. Repeats.")
  private List<String> jvm = new ArrayList<>();

  @Option(names = "--set", description = "A setting of the node, such as fsync=off. Repeats.")
  private List<String> extra = new ArrayList<>();

  @Option(names = "--patience", description = "The longest wait for any one thing. Default: 1h")
  private Duration patience = Duration.ofHours(1);

  void addJvmOptions(String... more) {
    jvm.addAll(List.of(more));
  }

  NewsNode start(String... settings) throws IOException {
    List<String> all = new ArrayList<>(List.of(settings));
    all.addAll(extra);
    return new NewsNode(jvm, patience, all.toArray(String[]::new));
  }
}
