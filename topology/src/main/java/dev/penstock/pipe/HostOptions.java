package dev.penstock.pipe;

import dev.penstock.pipe.internal.cluster.HostSettings;
import dev.penstock.pipe.internal.graph.Names;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.streams.StreamsConfig;

/** Where and how a {@link PipeHost} runs. The host reads these once, as it starts. */
public final class HostOptions {

  private final HostSettings settings;

  private HostOptions(HostSettings settings) {
    this.settings = settings;
  }

  /**
   * Begins with Kafka client and Streams settings, which reach every client. Only {@code
   * bootstrap.servers} is needed. One that would break a guarantee is ignored, with a warning.
   */
  public static HostOptions of(Map<?, ?> kafka) {
    return new HostOptions(new HostSettings(kafka));
  }

  /** The prefix of every topic, group and transactional id. Default: {@code penstock}. */
  public HostOptions namespace(String namespace) {
    settings.namespace = Names.checkNamespace(namespace);
    return this;
  }

  /** Where local state is kept. Default: Streams' {@code state.dir}. It can be rebuilt. */
  public HostOptions stateFolder(Path folder) {
    settings.kafka.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
    return this;
  }

  /**
   * A name that is this instance's alone and survives restarts, so that it gets its partitions back
   * at once after a crash. Default: a new one at each start.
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

  /** Partitions of each topic. Default: what the namespace already has, or 4. Fixed once made. */
  public HostOptions partitions(int partitions) {
    settings.partitions = partitions;
    return this;
  }

  /** Copies of each new topic. Default: 3, or the number of brokers if that is less. */
  public HostOptions replication(int replication) {
    settings.replication = replication;
    return this;
  }

  /** Runs only these sets, each named {@code <set>} or {@code <pipeline>.<set>}. Default: all. */
  public HostOptions onlySets(Collection<String> sets) {
    settings.onlySets = Set.copyOf(sets);
    return this;
  }

  /** Where the {@code penstock.*} meters are registered. Default: nowhere. */
  public HostOptions meterRegistry(MeterRegistry registry) {
    settings.meters = registry;
    return this;
  }

  /**
   * A fact that every instance of the namespace must agree on, such as an encoding. The first
   * instance stores it, and one that disagrees refuses to start.
   */
  public HostOptions agreeOn(String fact, String value) {
    settings.facts.put(fact, value);
    return this;
  }

  HostSettings settings() {
    return settings;
  }
}
