package dev.penstock.examples.spring;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.Options;

/** Faults that a test names in Spring's Kafka properties. */
public final class Faults {
  private Faults() {}

  /** Keeps every store from opening, and so every task from running, until it is released. */
  public static final class SlowStores implements RocksDBConfigSetter {
    static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
      RELEASED.join();
    }

    @Override
    public void close(String store, Options options) {}
  }

  /** Once it is armed, ends the stream thread that reads the next record with a fatal error. */
  public static final class FatalRead implements ConsumerInterceptor<byte[], byte[]> {
    static volatile boolean armed;

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      if (armed) {
        throw new InternalError("A planted fault");
      }
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
