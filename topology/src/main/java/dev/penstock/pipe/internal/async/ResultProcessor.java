package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.CallFailedException;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.jspecify.annotations.Nullable;

/**
 * Passes a step's results on, and throws for a record that the step has given up. The step cannot
 * throw itself: it works in a punctuator, where Streams' exception handler would get no record.
 */
final class ResultProcessor<K, R> extends ContextualFixedKeyProcessor<K, Object, R> {
  /** Set while a step forwards the input of a failed call. */
  static final ThreadLocal<@Nullable CallFailedException> FAILURE = new ThreadLocal<>();

  @Override
  @SuppressWarnings("unchecked") // Whatever is not a failure is the call's result.
  public void process(FixedKeyRecord<K, Object> record) {
    CallFailedException failure = FAILURE.get();
    if (failure != null) {
      throw failure;
    }
    context().forward((FixedKeyRecord<K, R>) record);
  }
}
