package dev.penstock.cli.release;

import dev.penstock.node.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** Records the release whose jars are on the class path. {@code record-release} runs it. */
public final class RecordRelease {
  private RecordRelease() {}

  /** Takes the release's checkout, and the folder to make. */
  public static void main(String[] arguments) {
    try {
      record(Path.of(arguments[0]), Path.of(arguments[1]));
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
    // The broker's threads would keep the process alive.
    System.exit(0);
  }

  private static void record(Path checkout, Path folder) throws Exception {
    Path scratch = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "release");
    CommandSpec commands = CommandTree.ofPenstock(scratch);
    Map<Part, Contract> parts = new EnumMap<>(Part.class);
    parts.put(Part.JAVA, JavaApi.shipped());
    parts.put(Part.ARTIFACTS, Artifacts.of(checkout));
    parts.put(Part.COMMANDS, CommandTree.describe(commands));
    parts.put(Part.SETTINGS, SettingSources.of(commands, scratch));
    try (Node node = Node.start(NodeTour.settings(scratch.resolve("node")))) {
      parts.putAll(NodeTour.of(node.url(), scratch));
    }
    Files.createDirectories(folder);
    for (Part part : Part.values()) {
      Files.writeString(part.fileIn(folder), parts.get(part).text());
    }
  }
}
