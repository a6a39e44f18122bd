package dev.penstock.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A real process that a test can kill, freeze and thaw. Its output goes to a file. */
public final class ChildProcess implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** The options that start a JVM soonest, at the cost of its top speed. */
  public static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private final Process process;
  private final Path log;

  private ChildProcess(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  /** Runs {@code main} in a new JVM with this JVM's class path. */
  public static ChildProcess java(List<String> jvmOptions, Class<?> main, String... arguments) {
    return start(javaCommand(jvmOptions, main.getName(), arguments));
  }

  /** Returns the command for a JVM that starts quickly, at the cost of its top speed. */
  static ProcessBuilder javaCommand(List<String> jvmOptions, String main, String... arguments) {
    List<String> options = new ArrayList<>(QUICK_START);
    options.addAll(jvmOptions);
    return plainJavaCommand(options, main, arguments);
  }

  /**
   * Returns the command that runs {@code main} on this JVM's class path, with these options. If the
   * property {@code penstock.jvm.options} names a file of options, as in CI, they come first.
   */
  public static ProcessBuilder plainJavaCommand(
      List<String> jvmOptions, String main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    String sharedOptions = System.getProperty("penstock.jvm.options");
    if (sharedOptions != null) {
      command.add("@" + sharedOptions);
    }
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Starts any command, with its standard output and error in one file under {@code target}. */
  public static ChildProcess start(ProcessBuilder command) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "process-logs").toAbsolutePath());
      Path log = Files.createTempFile(folder, "process", ".log");
      Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      return new ChildProcess(process, log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns all that the process has printed so far. */
  public String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the process has printed {@code text}; fails at once if it exits first. */
  public ChildProcess awaitOutput(String text) {
    if (!printsBeforeExit(text)) {
      throw new AssertionError("Exited without printing '" + text + "':\n" + output());
    }
    return this;
  }

  /** Waits until the process has printed {@code text} or exited, and says whether it printed it. */
  public boolean printsBeforeExit(String text) {
    await(text + " in " + log).atMost(TIMEOUT).until(() -> !isAlive() || output().contains(text));
    return output().contains(text);
  }

  /** Waits for the process to end, and returns its exit status. */
  public int awaitExit() {
    return process.onExit().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** Sends SIGTERM and returns the exit status. */
  public int stop() {
    process.destroy();
    return awaitExit();
  }

  /** Sends SIGKILL and waits until the process is gone. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  /** Sends a signal by name, such as {@code INT}. */
  public void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("Cannot send " + name + " to " + pid() + ":\n" + output());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
  }
}
