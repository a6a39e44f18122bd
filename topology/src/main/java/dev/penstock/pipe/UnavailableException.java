package dev.penstock.pipe;

/**
 * Kafka, or the instance that holds an answer, cannot be reached just now. Try again shortly.
 *
 * <pre>{@code
 * if (response.statusCode() == 503) {
 *   throw new UnavailableException("The price service is down");
 * }
 * }</pre>
 *
 * <p>A {@link Call} can throw this to say that its callee is down, for example on HTTP 503. It then
 * counts as a failure to connect.
 */
public final class UnavailableException extends RuntimeException {
  public UnavailableException(String message) {
    super(message);
  }

  public UnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}
