package dev.penstock.pipe.internal.calls;

import dev.penstock.pipe.AsyncBatchCall;
import dev.penstock.pipe.AsyncCall;
import dev.penstock.pipe.BatchItem;
import dev.penstock.pipe.BatchResult;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The user's function of a call pipe. It takes a list of records, whether or not it is batched. */
public interface UserCall<V> {
  /** Starts the call. The future is the user's own, so that cancelling it reaches their client. */
  CompletionStage<?> start(List<BatchItem<V>> items) throws Exception;

  /** Returns the result of each item, given what the future completed with. */
  List<? extends BatchResult<?>> results(Object answer);

  static <V, R> UserCall<V> single(AsyncCall<V, R> call) {
    return new UserCall<>() {
      @Override
      public CompletionStage<?> start(List<BatchItem<V>> items) throws Exception {
        return call.call(items.get(0).value(), items.get(0));
      }

      @Override
      public List<BatchResult<Object>> results(Object answer) {
        return List.of(BatchResult.of(answer));
      }
    };
  }

  static <V, R> UserCall<V> batched(AsyncBatchCall<V, R> call) {
    return new UserCall<>() {
      @Override
      public CompletionStage<?> start(List<BatchItem<V>> items) throws Exception {
        return call.call(items);
      }

      @Override
      @SuppressWarnings("unchecked") // It is what the future of start completed with.
      public List<BatchResult<R>> results(Object answer) {
        return (List<BatchResult<R>>) answer;
      }
    };
  }
}
