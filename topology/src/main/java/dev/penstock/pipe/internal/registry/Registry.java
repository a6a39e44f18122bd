package dev.penstock.pipe.internal.registry;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.pipe.SetInstance;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.Heartbeat;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest heartbeat of each set on each instance. Thread-safe. */
public final class Registry {
  public static final long EXPIRES_MILLIS = 10_000;

  /** A heartbeat, and when it came by this instance's clock. */
  public record ReceivedHeartbeat(Heartbeat heartbeat, long seen) {}

  private final LongSupplier clock;
  private final long started;
  private final Map<String, ReceivedHeartbeat> latest = new ConcurrentHashMap<>();

  public Registry(LongSupplier clock) {
    this.clock = clock;
    this.started = clock.getAsLong();
  }

  static String key(String pipeline, String set, String instance) {
    return pipeline + "." + set + "/" + instance;
  }

  /** Returns the {@link PipeSet#id} of a heartbeat's set. */
  public static String setId(Heartbeat heartbeat) {
    return heartbeat.getPipeline()
        + "."
        + requireNonNullElse(heartbeat.getStoredName(), heartbeat.getPipeSet());
  }

  /**
   * Takes a record of the registry topic. A tombstone means that the set has stopped on that
   * instance.
   */
  public void accept(String key, byte @Nullable [] value) {
    if (value == null) {
      latest.remove(key);
    } else {
      note(Codec.HEARTBEAT.read(value));
    }
  }

  /**
   * Keeps a heartbeat. The clocks of instances may differ, so its age counts from its arrival. A
   * heartbeat from before this instance started keeps its own time, because it may be long out of
   * date.
   */
  public void note(Heartbeat heartbeat) {
    long now = clock.getAsLong();
    boolean history = heartbeat.getTime() < started && now - started < EXPIRES_MILLIS;
    latest.merge(
        key(heartbeat.getPipeline(), heartbeat.getPipeSet(), heartbeat.getInstance()),
        new ReceivedHeartbeat(heartbeat, history ? heartbeat.getTime() : now),
        (known, next) -> known.heartbeat().getTime() >= heartbeat.getTime() ? known : next);
  }

  /** Returns the fresh heartbeats of one set, the latest first. */
  public List<ReceivedHeartbeat> of(String setId) {
    return fresh()
        .filter(received -> setId(received.heartbeat()).equals(setId))
        .sorted(Comparator.comparingLong(ReceivedHeartbeat::seen).reversed())
        .toList();
  }

  public List<SetInstance> instances() {
    return fresh()
        .map(received -> describe(received.heartbeat()))
        .sorted(
            Comparator.comparing(SetInstance::pipeline)
                .thenComparing(SetInstance::set)
                .thenComparing(SetInstance::instance))
        .toList();
  }

  private Stream<ReceivedHeartbeat> fresh() {
    long oldest = clock.getAsLong() - EXPIRES_MILLIS;
    latest.values().removeIf(received -> received.seen() < oldest);
    return latest.values().stream();
  }

  private static SetInstance describe(Heartbeat heartbeat) {
    return new SetInstance(
        heartbeat.getPipeline(),
        heartbeat.getPipeSet(),
        heartbeat.getInstance(),
        heartbeat.getAddress(),
        heartbeat.getState(),
        List.copyOf(heartbeat.getPartitions()),
        List.copyOf(heartbeat.getStandbyPartitions()),
        heartbeat.getBacklog(),
        heartbeat.getPipes().stream()
            .map(
                pipe ->
                    new SetInstance.Pipe(
                        pipe.getName(),
                        pipe.getKind(),
                        pipe.getRecords(),
                        pipe.getRate(),
                        pipe.getPending(),
                        Optional.ofNullable(pipe.getWaiting())))
            .toList(),
        Instant.ofEpochMilli(heartbeat.getTime()));
  }
}
