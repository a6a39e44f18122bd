package dev.penstock.bench.pipes;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The JVMs of a benchmark's contenders, and the option that they share. */
final class Workers implements AutoCloseable {
  static final String OWN_CLASS_PATH = System.getProperty("java.class.path");

  @Option(
      names = "--jvm",
      description = "An option for each contender's JVM, such as a profiler. May be repeated.")
  List<String> jvmOptions = new ArrayList<>();

  private final Closer started = Closer.create();

  /** Starts a JVM. {@code main} is a class's name and its arguments. */
  WorkerProcess start(String name, String classPath, String... main) throws IOException {
    WorkerProcess process = new WorkerProcess(name, jvmOptions, classPath, List.of(main));
    started.register(process::close);
    return process;
  }

  /** Starts a JVM that makes calls with Penstock. */
  WorkerProcess start(String name, PenstockMain.Form form) throws IOException {
    return start(name, OWN_CLASS_PATH, PenstockMain.class.getName(), form.name());
  }

  @Override
  public void close() throws IOException {
    started.close();
  }
}
