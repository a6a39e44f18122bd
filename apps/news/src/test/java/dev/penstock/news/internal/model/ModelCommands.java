package dev.penstock.news.internal.model;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** Runs {@code penstock model} in this process. */
final class ModelCommands {
  private ModelCommands() {}

  /** Runs the command and returns the lines that it printed. A failure is thrown, not printed. */
  static List<String> run(Object... arguments) {
    StringWriter out = new StringWriter();
    CommandLine model = new CommandLine(new ModelCommand()).setOut(new PrintWriter(out));
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    model.parseArgs(words).subcommand().commandSpec().commandLine().<Runnable>getCommand().run();
    return out.toString().lines().toList();
  }
}
