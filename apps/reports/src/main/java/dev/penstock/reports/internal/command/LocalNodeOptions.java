package dev.penstock.reports.internal.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of the node that the command starts: where it keeps its data, and which Kafka it
 * uses.
 */
final class LocalNodeOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The folder for state, downloads and extracted text. Default: penstock-reports.")
  private Path data = Path.of("penstock-reports");

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "An existing Kafka cluster to use in place of the embedded broker.")
  private @Nullable String bootstrapServers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Properties for every Kafka client, such as SASL.")
  private @Nullable String kafkaConfig;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The prefix of Penstock's topics. Default: penstock.")
  private @Nullable String namespace;

  @Option(
      names = "--report-folder",
      paramLabel = "DIR",
      description = "The folder of PDFs that all nodes of a cluster share. Default: in --data.")
  private @Nullable String reportFolder;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Other settings of 'penstock run', as key=value lines.")
  private @Nullable String config;

  Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("apps", "reports");
    settings.put("data", data.toString());
    settings.put("http-port", "0");
    settings.put("kafka-port", "0");
    settings.compute("bootstrap-servers", (name, unset) -> bootstrapServers);
    settings.compute("kafka-config", (name, unset) -> kafkaConfig);
    settings.compute("namespace", (name, unset) -> namespace);
    settings.compute("report-folder", (name, unset) -> reportFolder);
    settings.compute("config", (name, unset) -> config);
    if (bootstrapServers == null && config == null) {
      // The broker need not survive a power cut, because running the command again repeats any work
      // that was lost.
      settings.put("fsync", "off");
      if (!Files.isDirectory(data.resolve("kafka"))) {
        settings.put("partitions", "1");
      }
    }
    return settings;
  }
}
