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
  public record ReceivedHeartbeat(Heartbeat beat, long seen) {}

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
  public static String setId(Heartbeat beat) {
    return beat.getPipeline() + "." + requireNonNullElse(beat.getStoredName(), beat.getPipeSet());
  }

  /** Takes a record of the registry topic. One with no value is a farewell. */
  public void accept(String key, byte @Nullable [] value) {
    if (value == null) {
      latest.remove(key);
    } else {
      note(Codec.HEARTBEAT.read(value));
    }
  }

  /** Clocks may differ, so a heartbeat is dated as it comes, unless it is from before the start. */
  public void note(Heartbeat beat) {
    long now = clock.getAsLong();
    boolean history = beat.getTime() < started && now - started < EXPIRES_MILLIS;
    latest.merge(
        key(beat.getPipeline(), beat.getPipeSet(), beat.getInstance()),
        new ReceivedHeartbeat(beat, history ? beat.getTime() : now),
        (known, next) -> known.beat().getTime() >= beat.getTime() ? known : next);
  }

  /** Returns the fresh heartbeats of one set, the latest first. */
  public List<ReceivedHeartbeat> of(String setId) {
    return fresh()
        .filter(received -> setId(received.beat()).equals(setId))
        .sorted(Comparator.comparingLong(ReceivedHeartbeat::seen).reversed())
        .toList();
  }

  public List<SetInstance> instances() {
    return fresh()
        .map(received -> describe(received.beat()))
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

  private static SetInstance describe(Heartbeat beat) {
    return new SetInstance(
        beat.getPipeline(),
        beat.getPipeSet(),
        beat.getInstance(),
        beat.getAddress(),
        beat.getState(),
        List.copyOf(beat.getPartitions()),
        List.copyOf(beat.getStandbyPartitions()),
        beat.getBacklog(),
        beat.getPipes().stream()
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
        Instant.ofEpochMilli(beat.getTime()));
  }
}
