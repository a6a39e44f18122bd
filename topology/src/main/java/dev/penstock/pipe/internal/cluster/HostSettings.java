package dev.penstock.pipe.internal.cluster;

import dev.penstock.pipe.Peers;
import dev.penstock.pipe.internal.calls.Drain;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The options of a host. The caller's thread writes them before the host starts. */
public final class HostSettings {

  public final Map<String, Object> kafka = new HashMap<>();
  public final Map<String, String> facts = new TreeMap<>();
  public String namespace = "penstock";
  public @Nullable String instanceId;
  public String address = "";
  public @Nullable Peers peers;
  public @Nullable Integer partitions;
  public @Nullable Integer replication;
  public @Nullable Set<String> onlySets;
  public ObservationRegistry observations = ObservationRegistry.NOOP;
  public Duration drainTimeout = Drain.DEFAULT_TIMEOUT;
  public MeterRegistry meters = new CompositeMeterRegistry();

  public HostSettings(Map<?, ?> properties) {
    if (properties instanceof Properties withDefaults) {
      withDefaults
          .stringPropertyNames()
          .forEach(name -> kafka.put(name, withDefaults.getProperty(name)));
    }
    properties.forEach((key, value) -> kafka.put(key.toString(), value));
  }
}
