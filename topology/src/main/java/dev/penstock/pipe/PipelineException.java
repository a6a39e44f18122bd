package dev.penstock.pipe;

/**
 * A pipeline cannot be built or started. The message names the cause, and is fit to show.
 *
 * <pre>{@code
 * try {
 *   pipeline.build();
 * } catch (PipelineException e) {
 *   System.err.println(e.getMessage());
 * }
 * }</pre>
 */
public final class PipelineException extends RuntimeException {
  public PipelineException(String message) {
    super(message);
  }

  public PipelineException(String message, Throwable cause) {
    super(message, cause);
  }
}
