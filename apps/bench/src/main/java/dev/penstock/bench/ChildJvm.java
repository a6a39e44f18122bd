package dev.penstock.bench;

import dev.penstock.testing.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts JVMs with both compilers and the default collector, as {@code bin/penstock} does. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Runs {@code main} on this JVM's class path; {@code dev.penstock.node.Main} gives a node. */
  public static ChildProcess start(List<String> jvmOptions, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putIfAbsent("MALLOC_ARENA_MAX", "4");
    return ChildProcess.start(builder);
  }
}
