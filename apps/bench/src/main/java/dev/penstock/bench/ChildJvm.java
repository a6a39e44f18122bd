package dev.penstock.bench;

import dev.penstock.node.Main;
import dev.penstock.testing.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts nodes with the JVM options that {@code bin/penstock} gives them. */
public final class ChildJvm {
  private static final List<String> TUNING =
      List.of(
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:Tier4InvocationThreshold=20000",
          "-XX:Tier4MinInvocationThreshold=2400",
          "-XX:Tier4CompileThreshold=60000");

  private ChildJvm() {}

  /** Runs {@code penstock} with these arguments, on this JVM's class path. */
  public static ChildProcess start(List<String> jvmOptions, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(TUNING);
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putIfAbsent("MALLOC_ARENA_MAX", "4");
    return ChildProcess.start(builder);
  }
}
