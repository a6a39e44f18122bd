package dev.penstock.pipe;

/**
 * Thrown by a call that another attempt would not help.
 *
 * <pre>{@code
 * if (response.statusCode() == 404) {
 *   throw new NoRetryException("Unknown product " + order.sku());
 * }
 * }</pre>
 */
public final class NoRetryException extends RuntimeException {
  public NoRetryException(String message) {
    super(message);
  }

  public NoRetryException(String message, Throwable cause) {
    super(message, cause);
  }
}
