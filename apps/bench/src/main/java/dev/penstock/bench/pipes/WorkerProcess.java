package dev.penstock.bench.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A contender's own JVM, which runs a {@link Worker}. It lives through all rounds to stay warm. */
final class WorkerProcess implements AutoCloseable {
  private final String name;
  private final Process process;
  private final Writer commands;
  private final BufferedReader replies;

  /** Every contender gets the same heap. {@code main} is a class's name and its arguments. */
  WorkerProcess(String name, List<String> jvmOptions, String classPath, List<String> main)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms2g", "-Xmx2g"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath));
    command.addAll(main);
    this.name = name;
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    commands = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  /** Starts a run, and returns what stops it. */
  AutoCloseable start(Worker.Run run) throws IOException {
    tell(run.toLine());
    return () -> tell("stop");
  }

  /** Lets the JVM end by itself, so that a profiler can write its file. */
  @Override
  public void close() throws IOException {
    try {
      commands.close();
    } finally {
      process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
    }
  }

  private void tell(String command) throws IOException {
    commands.write(command + "\n");
    commands.flush();
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.equals(Worker.DONE)) {
        return;
      }
      System.err.println(line);
    }
    throw new IllegalStateException("The JVM of " + name + " has ended; its output is above");
  }
}
