package dev.penstock.pipe.testkit;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.Table;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.tables.LocalTable;
import dev.penstock.pipe.internal.tables.Tables;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The tables of a test, in memory. A change applies as soon as it is committed. */
final class TestTables implements Tables {
  private final Map<Table<?, ?>, LocalTable<?, ?>> tables = new LinkedHashMap<>();

  TestTables(List<PipeSet> sets) {
    sets.forEach(
        set ->
            set.tables()
                .forEach(
                    table ->
                        tables.put(
                            table,
                            new LocalTable<>(table, TestCluster.NAMESPACE, new HeapRows()))));
  }

  @Override
  @SuppressWarnings("unchecked") // Each copy is stored under the table that it was made for.
  public <K, V> LocalTable<K, V> of(Table<K, V> table) {
    return (LocalTable<K, V>) requireNonNull(tables.get(table));
  }

  @Override
  public CompletableFuture<Void> catchUp(Table<?, ?> table) {
    return CompletableFuture.completedFuture(null);
  }

  /** Gives a record to each table of its topic, and returns whether there is any. */
  boolean deliver(OutgoingRecord record) {
    List<Table<?, ?>> readers =
        tables.keySet().stream()
            .filter(table -> table.topic().topicIn(TestCluster.NAMESPACE).equals(record.topic()))
            .toList();
    readers.forEach(
        table ->
            of(table).apply(record.key(), record.bytes(), record.toProducerRecord().headers()));
    return !readers.isEmpty();
  }

  private static final class HeapRows implements LocalTable.Rows {
    private final Map<Bytes, byte[]> rows = new HashMap<>();

    @Override
    public byte @Nullable [] get(byte[] key) {
      return rows.get(Bytes.wrap(key));
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
      rows.compute(Bytes.wrap(key), (unused, before) -> value);
    }
  }
}
