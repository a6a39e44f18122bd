package dev.penstock.node;

import com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/**
 * An error that the user can put right. A command that throws it prints the message as one line,
 * with no stack trace, and exits with status 1. The message must therefore name both the cause and
 * the fix.
 *
 * <pre>{@code
 * throw new Failure("The price list " + file + " does not exist. Name another with --prices.");
 * }</pre>
 */
public class Failure extends RuntimeException {
  public Failure(String message) {
    super(message);
  }

  public Failure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Explains why a listener could not bind to the port that {@code setting} names. */
  public static Failure cannotListen(String address, int port, Setting<?> setting, Throwable why) {
    String reason = String.valueOf(Throwables.getRootCause(why).getMessage());
    return new Failure(
        reason.contains("already in use")
            ? "Port %d is already in use. Stop what is using it, or choose another with --%s."
                .formatted(port, setting.name())
            : "Cannot listen on %s port %d: %s. Check --bind and --%s."
                .formatted(address, port, reason, setting.name()),
        why);
  }
}
