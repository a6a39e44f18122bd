package dev.penstock.pipe;

/** Kafka, or the instance that holds an answer, cannot be reached just now. Try again shortly. */
public final class UnavailableException extends RuntimeException {
  public UnavailableException(String message) {
    super(message);
  }

  public UnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}
