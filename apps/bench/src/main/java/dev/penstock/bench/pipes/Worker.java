package dev.penstock.bench.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;

/**
 * The main loop of a contender's JVM, which a {@link WorkerProcess} drives. On standard input, one
 * line starts a run and the next stops it. It uses the JDK alone, so it suits any class path.
 */
final class Worker {
  static final String DONE = "worker: done";

  /** One run: the broker, a folder that is not there yet, two topics, and the calls at once. */
  record Run(String servers, Path folder, String from, String to, int concurrency) {
    String toLine() {
      return String.join("\t", servers, folder.toString(), from, to, String.valueOf(concurrency));
    }

    static Run fromLine(String line) {
      String[] words = line.split("\t", -1);
      return new Run(words[0], Path.of(words[1]), words[2], words[3], Integer.parseInt(words[4]));
    }
  }

  /** Starts a run, and returns what stops it. */
  @FunctionalInterface
  interface Engine {
    AutoCloseable start(Run run) throws Exception;
  }

  private Worker() {}

  /** Serves runs until the input ends or one fails, and then ends the JVM. */
  @SuppressWarnings("CatchAndPrintStackTrace") // The benchmark's terminal shows this output.
  static void serve(Engine engine) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try (AutoCloseable running = engine.start(Run.fromLine(line))) {
        System.out.println(DONE);
        input.readLine();
      } catch (Exception | LinkageError e) {
        e.printStackTrace();
        System.exit(1);
      }
      System.out.println(DONE);
    }
    System.exit(0);
  }
}
