package dev.penstock.pipe.internal.registry;

import dev.penstock.schemas.pipe.Heartbeat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Sends each record of one exchange to the instance that should finish it soonest. Between
 * heartbeats it adds its own sends to the backlog that each instance reported. Thread-safe.
 */
public final class LoadBalancer {
  private static final long REFRESH_MILLIS = 50;

  private static final class Candidate {
    final Heartbeat heartbeat;
    final double serviceMillis;
    double freeAt;
    int turn;

    Candidate(Registry.ReceivedHeartbeat received, double serviceMillis, int turn) {
      this.heartbeat = received.heartbeat();
      this.serviceMillis = serviceMillis;
      this.freeAt = received.seen() + heartbeat.getBacklog() * serviceMillis;
      this.turn = turn;
    }

    double wouldFinish(long now) {
      return Math.max(freeAt, (double) now) + serviceMillis;
    }
  }

  private final Supplier<List<Registry.ReceivedHeartbeat>> heartbeats;
  private Map<String, Candidate> candidates = Map.of();
  private long refreshAt;

  public LoadBalancer(Supplier<List<Registry.ReceivedHeartbeat>> heartbeats) {
    this.heartbeats = heartbeats;
  }

  /** Returns a partition, or nothing if no instance has a fresh heartbeat. */
  public synchronized OptionalInt choose(long now) {
    if (now >= refreshAt) {
      refreshAt = now + REFRESH_MILLIS;
      refresh();
    }
    Candidate best = null;
    for (Candidate candidate : candidates.values()) {
      if (best == null || candidate.wouldFinish(now) < best.wouldFinish(now)) {
        best = candidate;
      }
    }
    if (best == null) {
      return OptionalInt.empty();
    }
    best.freeAt = best.wouldFinish(now);
    List<Integer> partitions = best.heartbeat.getPartitions();
    return OptionalInt.of(partitions.get(Math.floorMod(best.turn++, partitions.size())));
  }

  private void refresh() {
    List<Registry.ReceivedHeartbeat> owners =
        heartbeats.get().stream().filter(s -> !s.heartbeat().getPartitions().isEmpty()).toList();
    // An instance that has made no call yet is assumed to be as fast as the fastest, so that it
    // gets some records.
    double fastest =
        owners.stream()
            .mapToDouble(received -> received.heartbeat().getServiceMillis())
            .filter(millis -> millis > 0)
            .min()
            .orElse(1);
    Map<String, Candidate> next = new HashMap<>();
    for (Registry.ReceivedHeartbeat received : owners) {
      Heartbeat heartbeat = received.heartbeat();
      Candidate known = candidates.get(heartbeat.getInstance());
      next.put(
          heartbeat.getInstance(),
          known != null && known.heartbeat.getTime() == heartbeat.getTime()
              ? known
              : new Candidate(
                  received,
                  Math.max(fastest, heartbeat.getServiceMillis()),
                  known == null ? 0 : known.turn));
    }
    candidates = next;
  }
}
