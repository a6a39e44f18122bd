package dev.penstock.bench.news;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.penstock.bench.ChildJvm;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ports;
import dev.penstock.testing.TestNodes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code penstock run} as a process of its own, with its embedded broker and a 1 GB heap. */
final class NewsNode implements AutoCloseable {
  private static final String DATA_LINE = "data:";

  private final int kafkaPort = Ports.free();
  private final Path folder;
  private final ChildProcess process;
  private final ApiClient api;

  /** Starts the node, and waits until it is ready. Each setting is a line of its config file. */
  NewsNode(List<String> jvmOptions, String... settings) throws IOException {
    int port = Ports.free();
    folder = Files.createTempDirectory("penstock-news");
    Path config = Files.write(folder.resolve("penstock.properties"), List.of(settings));
    List<String> options = new ArrayList<>(List.of("-Xmx1g"));
    options.addAll(jvmOptions);
    process =
        ChildJvm.start(
            options,
            "run",
            "--config=" + config,
            "--data=" + folder.resolve("data"),
            "--allow-private-hosts",
            "--http-port=" + port,
            "--drain-timeout=0",
            "--resp-port=0",
            "--kafka-port=" + kafkaPort);
    process.awaitOutput(TestNodes.READY);
    api = ApiClient.of(URI.create("http://127.0.0.1:" + port));
  }

  String bootstrapServers() {
    return "127.0.0.1:" + kafkaPort;
  }

  void add(Stream<String> urls) {
    String list = urls.collect(joining("\n"));
    api.json(api.request("/api/opml").POST(BodyPublishers.ofString(list)).build());
  }

  /** Subscribes to all news, and passes on each item's guid from one thread until the node ends. */
  void follow(Consumer<String> guids) {
    InputStream events = api.open(api.request("/events?channel=news_all").build());
    Thread reader = new Thread(() -> read(events, guids), "subscriber");
    reader.setDaemon(true);
    reader.start();
  }

  private void read(InputStream events, Consumer<String> guids) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(events, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(DATA_LINE)) {
          guids.accept(
              Json.mapper().readTree(line.substring(DATA_LINE.length())).at("/data/guid").asText());
        }
      }
    } catch (IOException ended) {
      // Whoever waits for an item notices.
    }
  }

  /** Returns the sum of the samples whose lines start with {@code prefix}. */
  double metric(String prefix) throws IOException {
    try (InputStream body = api.open(api.request("/metrics").build())) {
      return new String(body.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(prefix))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .sum();
    }
  }

  /** Returns the heap in use after a full collection, in megabytes. */
  long liveHeap() throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    new ProcessBuilder(jcmd, String.valueOf(process.pid()), "GC.run")
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    return (long) metric("jvm_memory_used_bytes{area=\"heap\"") >> 20;
  }

  /** Returns the size of the broker's changelogs, which hold all state, in megabytes. */
  long changelogs() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("data/kafka"))) {
      return files
              .filter(file -> file.toString().matches(".*-changelog-\\d+/\\d+\\.log"))
              .mapToLong(file -> file.toFile().length())
              .sum()
          >> 20;
    }
  }

  /** Returns the most resident memory so far, in megabytes. Needs Linux. */
  long peakResident() throws IOException {
    String status = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status"));
    Matcher peak = Pattern.compile("VmHWM:\\s*(\\d+) kB").matcher(status);
    if (!peak.find()) {
      throw new IOException("The node has ended:\n" + process.output());
    }
    return Long.parseLong(peak.group(1)) >> 10;
  }

  @Override
  public void close() throws IOException {
    process.stop();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
