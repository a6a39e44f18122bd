package dev.penstock.pipe;

/**
 * What a {@link BatchCall} answers for one record.
 *
 * <pre>{@code
 * price == null ? BatchResult.failed(new NoRetryException("Unknown product")) : BatchResult.of(price)
 * }</pre>
 */
public sealed interface BatchResult<R> {
  static <R> BatchResult<R> of(R value) {
    return new Success<>(value);
  }

  /** Fails this record alone, as if a {@link Call} had thrown {@code cause} for it. */
  static <R> BatchResult<R> failed(Throwable cause) {
    return new Failure<>(cause);
  }

  /** See {@link #of}. */
  record Success<R>(R value) implements BatchResult<R> {}

  /** See {@link #failed}. */
  record Failure<R>(Throwable cause) implements BatchResult<R> {}
}
