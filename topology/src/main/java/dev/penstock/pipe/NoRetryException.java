package dev.penstock.pipe;

/** Thrown by a call that another attempt would not help. */
public final class NoRetryException extends RuntimeException {
  public NoRetryException(String message) {
    super(message);
  }

  public NoRetryException(String message, Throwable cause) {
    super(message, cause);
  }
}
