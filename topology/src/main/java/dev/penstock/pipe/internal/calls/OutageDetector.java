package dev.penstock.pipe.internal.calls;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.step.Failures;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells an outage of the callee from bad records, for each throttle key of a pipe on this instance.
 * Time is passed in. Thread-safe.
 *
 * <p>The callee is down when ten different records fail with no success between them, or when every
 * waiting record fails to connect. A record that has already failed while others succeeded is not
 * one of the ten: otherwise the bad records that are left at the end of a batch would look like an
 * outage.
 */
public final class OutageDetector {
  private static final Logger LOG = LoggerFactory.getLogger(OutageDetector.class);
  private static final int RECORDS_FOR_AN_OUTAGE = 10;
  private static final int MOST_THROTTLE_KEYS = 10_000;
  private static final long NEVER = -1;

  private static final List<Class<? extends Throwable>> CONNECT_FAILURES =
      List.of(
          ConnectException.class,
          NoRouteToHostException.class,
          UnknownHostException.class,
          UnresolvedAddressException.class,
          HttpConnectTimeoutException.class,
          SQLTransientConnectionException.class,
          UnavailableException.class);

  /** The failures of one throttle key since its last success. Guarded by the detector. */
  static final class Streak {
    final Set<String> records = new HashSet<>();
    long lastFailure;
    String lastCause = "";
    long downSince = NEVER;
    boolean probeFailed;
    boolean endedBySuccess;

    /**
     * Whether a record that failed in this outage succeeded later, which clears the others of
     * blame.
     */
    boolean provedAnOutage;
  }

  private final String pipe;
  private final CallRules<?> rules;
  private final long longestOutage;

  /** The streak of each throttle key, the least recently used first. Guarded by this. */
  private final Map<String, Streak> streaks = new LinkedHashMap<>(16, 0.75f, true);

  /** Whether there is any streak. While all calls succeed, this saves taking the lock. */
  private volatile boolean anyStreak;

  OutageDetector(String pipe, CallRules<?> rules) {
    this.pipe = pipe;
    this.rules = rules;
    this.longestOutage =
        MILLISECONDS.convert(requireNonNullElse(rules.longestOutage, Duration.ZERO));
  }

  boolean isDown(String throttleKey, long now) {
    if (!anyStreak) {
      return false;
    }
    synchronized (this) {
      return isDown(streaks.get(throttleKey), now);
    }
  }

  /** Notes that the callee has answered, with a result or with a final refusal. */
  public void answered(QueuedCall call) {
    if (!anyStreak && call.streak == null) {
      return;
    }
    String throttleKey = call.throttleKey();
    synchronized (this) {
      if (call.streak != null) {
        call.streak.provedAnOutage = call.streak.probeFailed;
      }
      Streak streak = streaks.remove(throttleKey);
      anyStreak = !streaks.isEmpty();
      if (streak != null) {
        streak.endedBySuccess = true;
        if (streak.probeFailed) {
          LOG.info("{}: The callee{} answers again, so calls resume", pipe, of(throttleKey));
        }
      }
    }
  }

  /**
   * Notes a failed attempt, and returns whether it is put down to an outage. Stream thread only.
   */
  public boolean failed(Attempt<?> attempt, Throwable cause, long now) {
    return longestOutage > 0 && recordFailure(attempt, cause, now);
  }

  /** Says what is paused and why. An outage is left out if no call has failed in it for a while. */
  synchronized List<String> describe(long now) {
    long recent = now - 2 * (rules.longestBackoff.toMillis() + rules.timeout.toMillis());
    return streaks.entrySet().stream()
        .filter(entry -> isDown(entry.getValue(), now) && entry.getValue().lastFailure > recent)
        .map(entry -> describe(entry.getKey(), entry.getValue()))
        .toList();
  }

  private synchronized boolean recordFailure(Attempt<?> attempt, Throwable cause, long now) {
    QueuedCall call = attempt.queued();
    Streak streak = streakOf(call.throttleKey());
    boolean wasDown = isDown(streak, streak.lastFailure);
    streak.lastFailure = now;
    streak.lastCause = "%s (for key '%.100s')".formatted(Failures.oneLine(cause), attempt.key());

    Streak before = call.streak;
    call.streak = streak;
    if (before != null && before.endedBySuccess) {
      call.failsAmongSuccesses = !before.provedAnOutage;
    }
    if (!call.failsAmongSuccesses && streak.records.size() < RECORDS_FOR_AN_OUTAGE) {
      streak.records.add(attempt.idempotencyKey());
    }
    call.setUnreachable(isConnectFailure(cause));
    // One failure to connect proves little, so the record must fail twice. The exception is a
    // record that has no attempt left for a second try.
    boolean repeated =
        before == null ? attempt.attempt() >= rules.attempts : !before.endedBySuccess;
    if (streak.downSince == NEVER
        && (streak.records.size() == RECORDS_FOR_AN_OUTAGE
            || (repeated && call.throttleQueue.allUnreachable()))) {
      streak.downSince = now;
    }

    boolean down = isDown(streak, now);
    if (down && call.probe && !streak.probeFailed) {
      streak.probeFailed = true;
      LOG.warn(
          "{}: {}. Records wait, and no attempts are counted",
          pipe,
          describe(call.throttleKey(), streak));
    } else if (wasDown && !down) {
      LOG.warn(
          "{}: The callee{} has been down for {}, so attempts count again",
          pipe,
          of(call.throttleKey()),
          rules.longestOutage);
    }
    return down;
  }

  private Streak streakOf(String throttleKey) {
    Streak streak = streaks.computeIfAbsent(throttleKey, unused -> new Streak());
    if (streaks.size() > MOST_THROTTLE_KEYS) {
      streaks.remove(streaks.keySet().iterator().next());
    }
    anyStreak = true;
    return streak;
  }

  private boolean isDown(@Nullable Streak streak, long now) {
    return streak != null && streak.downSince != NEVER && now - streak.downSince < longestOutage;
  }

  /** A plain socket reports a timeout while connecting only by the words of its message. */
  static boolean isConnectFailure(Throwable failure) {
    return Failures.chain(failure).stream()
        .anyMatch(
            cause ->
                CONNECT_FAILURES.stream().anyMatch(type -> type.isInstance(cause))
                    || (cause instanceof SocketTimeoutException
                        && "connect timed out".equalsIgnoreCase(cause.getMessage())));
  }

  private static String describe(String throttleKey, Streak streak) {
    return "Paused since %s, because the callee%s is down: %s"
        .formatted(
            Instant.ofEpochSecond(streak.downSince / 1000), of(throttleKey), streak.lastCause);
  }

  private static String of(String throttleKey) {
    return throttleKey.isEmpty() ? "" : " of '" + throttleKey + "'";
  }
}
