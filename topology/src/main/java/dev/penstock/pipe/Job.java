package dev.penstock.pipe;

import java.util.Optional;

/**
 * A job and, once it has ended, its outcome.
 *
 * <pre>{@code
 * Job<Long> job = host.jobs("primes", Long.class, Long.class).run(1_000_000L).join();
 * System.out.println(job.status() + " " + job.result().orElseThrow());
 * }</pre>
 *
 * @param result absent while it runs, if it failed, or if a filter dropped it
 * @param error why it failed
 * @param missing how many parts its last merge did not get
 */
public record Job<R>(
    String id, Status status, Optional<R> result, Optional<String> error, long missing) {
  /** Where a job stands. A failed job can still succeed, if its dead letter is replayed. */
  public enum Status {
    RUNNING,
    DONE,
    PARTIAL,
    FAILED
  }
}
