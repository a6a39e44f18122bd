package dev.penstock.pipe.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.RetryLaterException;
import dev.penstock.pipe.internal.graph.CallRules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each record of a call that has ended. Stream thread only. */
public final class RetryDecider {
  /** What is to be done with one record. */
  public sealed interface Decision {}

  /** Its result, or its last failure, is passed on. */
  public record Finish() implements Decision {}

  /** It is tried again at once, and no attempt is counted. */
  public record Repeat() implements Decision {}

  /** Its attempt is counted, and it is tried again at {@code due}. */
  public record Retry(long due) implements Decision {}

  /** It is tried again at {@code due} in a smaller batch, and no attempt is counted. */
  public record Bisect(long due) implements Decision {}

  /** It waits for the callee to come back, and no attempt is counted. */
  public record AwaitOutageEnd() implements Decision {}

  private final CallRules<?> rules;
  private final OutageDetector outages;

  public RetryDecider(CallRules<?> rules, Callee callee) {
    this.rules = rules;
    this.outages = callee.outages;
  }

  /**
   * Returns a decision for each attempt, in their order, and tells the outage detector what it
   * learns.
   *
   * @param jitter is the same for all the records, so that they can be retried in one batch
   */
  public List<Decision> decide(Invocation<?> invocation, long now, double jitter) {
    List<? extends Attempt<?>> attempts = invocation.attempts();
    List<Decision> decisions = new ArrayList<>(attempts.size());
    Decision forFailed =
        attempts.size() > 1 && invocation.failedAsWhole()
            ? forFailedBatch(attempts, now, jitter)
            : null;
    boolean anySucceeded = false;
    for (Attempt<?> attempt : attempts) {
      anySucceeded |= attempt.outcome() instanceof Outcome.Result;
    }
    for (Attempt<?> attempt : attempts) {
      if (attempt.outcome() instanceof Outcome.Failure failure) {
        decisions.add(
            forFailed != null
                ? forFailed
                : forFailure(attempt, failure, anySucceeded, now, jitter));
      } else if (attempt.outcome() instanceof Outcome.Again) {
        decisions.add(new Repeat());
      } else {
        if (attempt.outcome() instanceof Outcome.Result) {
          outages.answered(attempt.queued());
        }
        decisions.add(new Finish());
      }
    }
    return decisions;
  }

  /**
   * Decides for a batch that failed as a whole, which counts as one failure towards an outage.
   * Returns null if no single record can have caused the failure, so that a smaller batch would not
   * help.
   */
  private @Nullable Decision forFailedBatch(
      List<? extends Attempt<?>> attempts, long now, double jitter) {
    for (Attempt<?> attempt : attempts) {
      if (attempt.outcome() instanceof Outcome.Failure failure) {
        if (failure.cause() instanceof RetryLaterException
            || OutageDetector.isConnectFailure(failure.cause())) {
          return null;
        } else if (failure.isAnswer()) {
          outages.answered(attempt.queued());
          return new Bisect(now);
        }
        return outages.failed(attempt, failure.cause(), now)
            ? new AwaitOutageEnd()
            : new Bisect(now + rules.backoffMillis(1, jitter));
      }
    }
    return null;
  }

  private Decision forFailure(
      Attempt<?> attempt,
      Outcome.Failure failure,
      boolean amongSuccesses,
      long now,
      double jitter) {
    if (failure.isAnswer()) {
      outages.answered(attempt.queued());
    } else if (amongSuccesses) {
      attempt.queued().failsAmongSuccesses = true;
    } else if (outages.failed(attempt, failure.cause(), now)) {
      return new AwaitOutageEnd();
    }
    if (failure.cause() instanceof NoRetryException || attempt.attempt() >= rules.attempts) {
      return new Finish();
    }
    return new Retry(
        now
            + (failure.cause() instanceof RetryLaterException later
                ? Math.min(MILLISECONDS.convert(later.delay()), Long.MAX_VALUE / 2)
                : rules.backoffMillis(attempt.attempt(), jitter)));
  }
}
