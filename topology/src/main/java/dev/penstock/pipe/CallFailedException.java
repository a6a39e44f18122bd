package dev.penstock.pipe;

import dev.penstock.pipe.internal.step.Failures;

/**
 * What Streams' {@code processing.exception.handler} gets for a record that an {@link AsyncStep}
 * has given up. The handler's record is the step's input, and the cause is the call's last failure.
 *
 * <pre>{@code
 * return exception instanceof CallFailedException ? Response.resume() : Response.fail();
 * }</pre>
 */
public final class CallFailedException extends RuntimeException {
  private final String step;
  private final int attempts;

  public CallFailedException(String step, int attempts, Throwable cause) {
    super(
        "The step '%s' has given up a record after attempt %d: %s. To set such records aside and go on, use failuresTo(topic)"
            .formatted(step, attempts, Failures.oneLine(cause)),
        cause);
    this.step = step;
    this.attempts = attempts;
  }

  public String step() {
    return step;
  }

  public int attempts() {
    return attempts;
  }
}
