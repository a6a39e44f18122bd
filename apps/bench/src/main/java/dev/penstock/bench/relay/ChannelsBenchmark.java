package dev.penstock.bench.relay;

import com.google.common.base.Stopwatch;
import dev.penstock.bench.Benchmark;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Fills many channels on a node with a small heap, and reads them all from a second relay. */
@Command(name = "relay-channels", description = "100,000 channels with history in a 256 MB heap.")
public final class ChannelsBenchmark implements Benchmark, Callable<Integer> {
  private static final List<String> HEAP = List.of("-Xmx256m");
  private static final String MESSAGE = "x".repeat(512);
  private static final int CHANNELS_AT_ONCE = 1000;

  @Option(names = "--channels", description = "Default: 100000")
  private int channels = 100_000;

  @Option(names = "--messages", description = "Of 512 bytes, in each channel. Default: 2")
  private int messages = 2;

  @Override
  public Integer call() throws IOException {
    String kafka = "--bootstrap-servers=" + SharedBroker.bootstrapServers();
    try (Server node = Server.relay(HEAP, kafka)) {
      Stopwatch clock = Stopwatch.createStarted();
      forEachChannel(
          node,
          i -> Wire.array("PUBLISH", "channel." + i, MESSAGE).repeat(messages),
          ":0\r\n".repeat(messages));
      report(
          "published %,d messages to %,d channels".formatted(channels * messages, channels),
          clock,
          node);
    }
    Stopwatch clock = Stopwatch.createStarted();
    try (Server relay = Server.relay(HEAP, kafka, "--sets=none")) {
      report("started a relay with an empty disk", clock, relay);
      forEachChannel(
          relay,
          i -> Wire.array("LRANGE", "channel." + i, "0", "-1"),
          Wire.array(Collections.nCopies(messages, MESSAGE).toArray(String[]::new)));
      report("read every channel's history", clock, relay);
    }
    return 0;
  }

  private void forEachChannel(Server server, IntFunction<String> commands, String replies)
      throws IOException {
    try (SocketChannel socket = Wire.connect(server.port())) {
      for (int first = 0; first < channels; first += CHANNELS_AT_ONCE) {
        int count = Math.min(CHANNELS_AT_ONCE, channels - first);
        StringBuilder batch = new StringBuilder();
        for (int i = first; i < first + count; i++) {
          batch.append(commands.apply(i));
        }
        Wire.expect(socket, batch.toString(), replies.repeat(count));
      }
    }
  }

  private static void report(String step, Stopwatch clock, Server server) {
    double seconds = clock.elapsed().toMillis() / 1000.0;
    System.out.printf("%s in %.1f s; live heap %d MB%n", step, seconds, liveBytes(server) >> 20);
    clock.reset().start();
  }

  private static long liveBytes(Server server) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    ChildProcess histogram =
        ChildProcess.start(
            new ProcessBuilder(jcmd, "" + server.process().pid(), "GC.class_histogram"));
    histogram.awaitExit();
    Matcher total = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)").matcher(histogram.output());
    if (!total.find()) {
      throw new IllegalStateException("jcmd gave no total: " + histogram.output());
    }
    return Long.parseLong(total.group(1));
  }
}
