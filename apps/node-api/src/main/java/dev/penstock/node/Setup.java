package dev.penstock.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;

/** What an {@link Application} has while it builds its pipelines. */
public interface Setup {
  /** Returns the values of the node's settings, and of every installed application's. */
  Settings settings();

  /** Returns Penstock's version, such as {@code 0.1.0}. */
  String version();

  /** Returns the prefix of every topic, group and transactional id that Penstock owns. */
  String namespace();

  /** Returns the application's own place in the data folder. The application creates it. */
  Path folder(Application owner);

  /** Returns the registry behind {@code /metrics}. */
  MeterRegistry meters();

  /** Returns the node's Vert.x, which the node closes. */
  Vertx vertx();

  /**
   * Returns the serde for a topic that other people's consumers read: the schema registry's wire
   * format with {@code --schema-registry}, otherwise Avro's single-object encoding.
   *
   * @param earlier schemas that stored records may have been written with
   */
  <T extends SpecificRecord> Serde<T> publicSerde(Class<T> type, Schema... earlier);

  /** Returns the installed applications that are a {@code type}, hosted on this node or not. */
  <T> List<T> installed(Class<T> type);
}
