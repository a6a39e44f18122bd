package dev.penstock.pipe.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.Peers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The contents of {@link HostOptions}. Written by the caller's thread before the host starts. */
public final class HostSettings {
  private static @Nullable Function<HostOptions, HostSettings> reader;

  public final Map<String, Object> kafka = new HashMap<>();
  public final Map<String, String> facts = new TreeMap<>();
  public String namespace = "penstock";
  public @Nullable String instanceId;
  public String address = "";
  public @Nullable Peers peers;
  public @Nullable Integer partitions;
  public @Nullable Integer replication;
  public @Nullable Set<String> onlySets;
  public MeterRegistry meters = new CompositeMeterRegistry();

  public HostSettings(Map<?, ?> properties) {
    if (properties instanceof Properties withDefaults) {
      withDefaults
          .stringPropertyNames()
          .forEach(name -> kafka.put(name, withDefaults.getProperty(name)));
    }
    properties.forEach((key, value) -> kafka.put(key.toString(), value));
  }

  /** Lets the runtime see into options, which have no public getters. */
  public static void readOptionsWith(Function<HostOptions, HostSettings> function) {
    reader = function;
  }

  public static HostSettings of(HostOptions options) {
    return requireNonNull(reader).apply(options);
  }
}
