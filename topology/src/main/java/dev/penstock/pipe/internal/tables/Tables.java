package dev.penstock.pipe.internal.tables;

import dev.penstock.pipe.Table;
import dev.penstock.pipe.internal.graph.PipeSet;
import java.util.concurrent.CompletableFuture;

/** The tables of an instance, on Kafka or in the test kit. Thread-safe. */
public interface Tables {
  /** For pipes that read no table. */
  Tables NONE =
      new Tables() {
        @Override
        public <K, V> LocalTable<K, V> of(Table<K, V> table) {
          throw new IllegalArgumentException("There are no tables here");
        }

        @Override
        public CompletableFuture<Void> catchUp(Table<?, ?> table) {
          return CompletableFuture.completedFuture(null);
        }
      };

  <K, V> LocalTable<K, V> of(Table<K, V> table);

  /**
   * Completes once the table has all that was committed before this call. It waits out an outage.
   */
  CompletableFuture<Void> catchUp(Table<?, ?> table);

  /** Completes once all the tables of a set have caught up. */
  default CompletableFuture<Void> catchUp(PipeSet set) {
    return CompletableFuture.allOf(
        set.tables().stream().map(this::catchUp).toArray(CompletableFuture<?>[]::new));
  }
}
