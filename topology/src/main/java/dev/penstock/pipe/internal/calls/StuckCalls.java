package dev.penstock.pipe.internal.calls;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The calls that were interrupted and whose threads have not returned yet. Such a call may still
 * reach the callee, so no other call for its order key may start. Thread-safe.
 */
final class StuckCalls {
  private static final Logger LOG = LoggerFactory.getLogger(StuckCalls.class);

  private final String pipe;

  /** How many interrupted calls each order key has. */
  private final Map<Bytes, Integer> orderKeys = new ConcurrentHashMap<>();

  /**
   * The calls that have had time to react to their interrupt and have not, each with a message for
   * the user.
   */
  private final Map<Invocation<?>, String> overdue = new ConcurrentHashMap<>();

  StuckCalls(String pipe) {
    this.pipe = pipe;
  }

  boolean holds(QueuedCall call) {
    return call.orderKey != null && !orderKeys.isEmpty() && orderKeys.containsKey(call.orderKey);
  }

  void interrupted(Invocation<?> invocation) {
    orderKeysOf(invocation).forEach(key -> orderKeys.merge(key, 1, Integer::sum));
  }

  void overdue(Invocation<?> invocation, Thread thread) {
    Attempt<?> attempt = invocation.attempts().get(0);

    String reason =
        "The call for key '%.100s' was interrupted and has not returned%s"
            .formatted(
                attempt.key(), attempt.queued().orderKey == null ? "" : ", so that key waits");
    overdue.put(invocation, reason);
    LOG.warn(
        "{}: {}. Give its client a timeout. Its thread is at {}",
        pipe,
        reason,
        Arrays.stream(thread.getStackTrace()).limit(5).toList());
  }

  void returned(Invocation<?> invocation) {
    overdue.remove(invocation);
    orderKeysOf(invocation)
        .forEach(
            key ->
                orderKeys.computeIfPresent(key, (unused, count) -> count == 1 ? null : count - 1));
  }

  List<String> describe() {
    return List.copyOf(overdue.values());
  }

  private static Stream<Bytes> orderKeysOf(Invocation<?> invocation) {
    return invocation.attempts().stream()
        .flatMap(attempt -> Stream.ofNullable(attempt.queued().orderKey));
  }
}
