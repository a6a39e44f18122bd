package dev.penstock.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;

/**
 * The parts of a node that an {@link Application} may use before the pipes have started.
 *
 * <pre>{@code
 * public List<Pipeline> pipelines(Setup setup) {
 *   return List.of(OrderPipeline.build(setup.settings().get(TIMEOUT)));
 * }
 * }</pre>
 */
public interface Setup {
  /** Returns the values of the node's settings, and of every installed application's. */
  Settings settings();

  /** Returns Penstock's version, such as {@code 0.1.0}. */
  String version();

  /** Returns the prefix of every topic, group and transactional id that Penstock owns. */
  String namespace();

  /**
   * Returns the application's own folder inside the data folder. It does not exist until the
   * application creates it.
   */
  Path folder(Application owner);

  /** Returns the registry behind {@code /metrics}. */
  MeterRegistry meters();

  /** Returns the node's Vert.x, which the node closes. */
  Vertx vertx();

  /**
   * Returns the serde for a topic that consumers outside Penstock read. It uses the schema
   * registry's wire format if {@code --schema-registry} is set, and Avro's single-object encoding
   * otherwise.
   *
   * @param earlier schemas that stored records may have been written with
   */
  <T extends SpecificRecord> Serde<T> publicSerde(Class<T> type, Schema... earlier);

  /**
   * Returns the installed applications that implement {@code type}, whether or not this node hosts
   * them.
   */
  <T> List<T> installed(Class<T> type);
}
