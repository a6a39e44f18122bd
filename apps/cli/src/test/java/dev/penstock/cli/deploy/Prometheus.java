package dev.penstock.cli.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ApiClient;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ports;
import dev.penstock.testing.Programs;
import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A real Prometheus with the compose file's configuration, aimed at nodes on loopback. */
final class Prometheus implements AutoCloseable {
  private final ChildProcess process;
  private final ApiClient api;

  Prometheus(Path folder, String token, List<Integer> nodePorts) throws IOException {
    Path checkout = SharedData.checkout();
    String targets =
        nodePorts.stream()
            .map(port -> "\"127.0.0.1:" + port + '"')
            .collect(Collectors.joining(", "));
    String config =
        Files.readString(checkout.resolve("docker/prometheus.yaml"))
            .replaceFirst("targets: .*", "targets: [" + targets + "]")
            .replaceFirst("scrape_interval: .*", "scrape_interval: 1s")
            .replace("/etc/prometheus", checkout.resolve("grafana").toString())
            .replace(
                "/tmp/penstock-token",
                Files.writeString(folder.resolve("token"), token + "\n").toString());
    String address = "127.0.0.1:" + Ports.free();
    process =
        ChildProcess.start(
                new ProcessBuilder(
                    Programs.require("prometheus"),
                    "--config.file=" + Files.writeString(folder.resolve("prometheus.yaml"), config),
                    "--storage.tsdb.path=" + folder.resolve("series"),
                    "--web.listen-address=" + address))
            .awaitOutput("Server is ready");
    api = ApiClient.of(URI.create("http://" + address));
  }

  /** Returns the present values of a query, less those that are not numbers. */
  List<Double> query(String expression) {
    JsonNode series =
        api.get("/api/v1/query?query=" + ApiClient.encode(expression)).at("/data/result");
    return series
        .valueStream()
        .map(one -> one.at("/value/1").asDouble(Double.NaN))
        .filter(Double::isFinite)
        .toList();
  }

  @Override
  public void close() {
    process.close();
  }
}
