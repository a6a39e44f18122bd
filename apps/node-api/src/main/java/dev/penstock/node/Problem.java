package dev.penstock.node;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP error. When a route throws it, the node replies with an RFC 9457 problem document whose
 * {@code type} is {@code urn:penstock:problem:<kind>}. {@link ApiClient} throws it when it receives
 * such a reply.
 *
 * <pre>{@code
 * throw new Problem(404, "unknown-order", "There is no order " + call.path("id") + ".");
 * }</pre>
 */
public final class Problem extends Failure {
  /** What every problem's {@code type} starts with. */
  public static final String TYPE_PREFIX = "urn:penstock:problem:";

  private final int status;
  private final String kind;
  private final @Nullable Duration retryAfter;

  /**
   * Makes a problem.
   *
   * @param kind a stable name that programs can test, such as {@code unknown-feed}
   * @param detail a sentence for a person, naming the cause
   */
  public Problem(int status, String kind, String detail) {
    this(status, kind, detail, null);
  }

  private Problem(int status, String kind, String detail, @Nullable Duration retryAfter) {
    super(detail);
    this.status = status;
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  /** Returns a 400 of kind {@code bad-request}. */
  public static Problem badRequest(String detail) {
    return new Problem(400, "bad-request", detail);
  }

  /**
   * Returns a 400 if the failure was caused by an {@code IllegalArgumentException}, which is how
   * the library refuses an argument such as a page's cursor. Any other failure is returned as it
   * is.
   */
  public static Throwable ofRefusedArgument(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IllegalArgumentException) {
        return badRequest(String.valueOf(cause.getMessage()));
      }
    }
    return failure;
  }

  /** Returns a 503 of kind {@code unavailable}, which tells the client to try again in a second. */
  public static Problem unavailable(String detail) {
    return new Problem(503, "unavailable", detail, Duration.ofSeconds(1));
  }

  /** Returns the same problem with a {@code Retry-After} header. */
  public Problem withRetryAfter(Duration delay) {
    return new Problem(status, kind, detail(), delay);
  }

  public int status() {
    return status;
  }

  public String kind() {
    return kind;
  }

  public String detail() {
    return String.valueOf(getMessage());
  }

  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
