package dev.penstock.pipe;

import dev.penstock.pipe.internal.cluster.HostSettings;
import dev.penstock.pipe.internal.graph.Names;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Where and how a {@link PipeHost} runs. The host reads these once, as it starts.
 *
 * <pre>{@code
 * HostOptions options = HostOptions.of(Map.of("bootstrap.servers", "127.0.0.1:9092")).namespace("shop");
 * PipeHost host = PipeHost.start(options, List.of(pipeline));
 * }</pre>
 */
public final class HostOptions {

  private final HostSettings settings;

  private HostOptions(HostSettings settings) {
    this.settings = settings;
  }

  /**
   * Creates options from Kafka client and Streams settings, which are passed to every client. Only
   * {@code bootstrap.servers} is needed. A setting that would break a guarantee is ignored, with a
   * warning.
   */
  public static HostOptions of(Map<?, ?> kafka) {
    return new HostOptions(new HostSettings(kafka));
  }

  /**
   * Sets the prefix of every topic, group and transactional id. The default is {@code penstock}.
   */
  public HostOptions namespace(String namespace) {
    settings.namespace = Names.checkNamespace(namespace);
    return this;
  }

  /**
   * Sets the folder for local state, which can always be rebuilt from Kafka. The default is
   * Streams' {@code state.dir}.
   */
  public HostOptions stateFolder(Path folder) {
    settings.kafka.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
    return this;
  }

  /**
   * Gives this instance a name that no other has and that stays the same across restarts, so that
   * it gets its partitions back at once after a crash. By default it gets a new name at each start.
   */
  public HostOptions instanceId(String id) {
    settings.instanceId = id;
    return this;
  }

  /** Lets queries reach other instances, and gives the address at which they reach this one. */
  public HostOptions peers(String ownAddress, Peers peers) {
    settings.address = ownAddress;
    settings.peers = peers;
    return this;
  }

  /**
   * Sets the number of partitions of each topic, which cannot change once the namespace exists. The
   * default is what the namespace already has, or 4.
   */
  public HostOptions partitions(int partitions) {
    settings.partitions = partitions;
    return this;
  }

  /**
   * Sets the replication factor of each new topic. The default is 3, or the number of brokers if
   * that is less.
   */
  public HostOptions replication(int replication) {
    settings.replication = replication;
    return this;
  }

  /**
   * Runs only these sets, each named {@code <set>} or {@code <pipeline>.<set>}. By default, all
   * sets run.
   */
  public HostOptions onlySets(Collection<String> sets) {
    settings.onlySets = Set.copyOf(sets);
    return this;
  }

  /** Sets where the {@code penstock.*} meters are registered. By default they are not published. */
  public HostOptions meterRegistry(MeterRegistry registry) {
    settings.meters = registry;
    return this;
  }

  /**
   * Makes an observation named {@code penstock.call} of each attempt at a call. With Micrometer
   * Tracing that is a span, which continues the trace in the record's headers. By default there are
   * none.
   */
  public HostOptions observationRegistry(ObservationRegistry registry) {
    settings.observations = registry;
    return this;
  }

  /**
   * Sets how long {@link PipeHost#close()} waits for the calls in flight. The default is 10
   * seconds.
   */
  public HostOptions drainTimeout(Duration timeout) {
    settings.drainTimeout = timeout;
    return this;
  }

  /**
   * Declares a fact that every instance of the namespace must agree on, such as an encoding. The
   * first instance stores it, and one that disagrees refuses to start.
   */
  public HostOptions agreeOn(String fact, String value) {
    settings.facts.put(fact, value);
    return this;
  }

  HostSettings settings() {
    return settings;
  }
}
