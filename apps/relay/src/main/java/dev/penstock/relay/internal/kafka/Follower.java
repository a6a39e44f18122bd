package dev.penstock.relay.internal.kafka;

import com.google.common.base.Throwables;
import com.google.common.primitives.ImmutableLongArray;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.penstock.node.Failure;
import dev.penstock.node.NodeContext;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Lanes;
import dev.penstock.relay.internal.fanout.Fanout;
import dev.penstock.relay.internal.history.History;
import dev.penstock.relay.internal.history.Progress;
import dev.penstock.relay.internal.sequence.ChannelTopic;
import dev.penstock.relay.internal.sequence.ChannelTopics;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the channel topics into the history, on a thread of its own. Once it has all that was
 * committed when it started, it opens the relay, and from then on passes each batch to subscribers.
 */
public final class Follower implements AutoCloseable {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** How often an idle history records that it is still current. */
  private static final Duration TOUCH = Duration.ofMinutes(10);

  private final NodeContext node;
  private final Lanes lanes;
  private final ChannelTopics topics;
  private final Dispatcher dispatcher;
  private final List<TopicPartition> partitions;
  private final Consumer<byte[], byte[]> consumer;
  private @Nullable Thread thread;
  private volatile boolean closing;
  private volatile long lag;

  public Follower(
      NodeContext node, Lanes lanes, ChannelTopics topics, Fanout fanout, Publisher publisher) {
    this.node = node;
    this.lanes = lanes;
    this.topics = topics;
    dispatcher = new Dispatcher(fanout, publisher, lanes);
    partitions =
        IntStream.range(0, lanes.count())
            .mapToObj(
                lane ->
                    new TopicPartition(
                        topics.named(lanes.topic(lane)).target().topicIn(node.namespace()),
                        lanes.partition(lane)))
            .toList();
    consumer =
        new KafkaConsumer<>(config(node), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    Gauge.builder("penstock.relay.lag", () -> lag)
        .description("Records on the channel topics that this relay has not read")
        .register(node.meters());
  }

  /** Starts following into {@code folder}. See {@link History#open} for {@code shown}. */
  public void start(Path folder, ToIntFunction<ChannelName> shown) {
    thread = new Thread(() -> run(folder, shown), "relay-follower");
    thread.setUncaughtExceptionHandler((dead, cause) -> node.fail(stopped(cause)));
    thread.start();
  }

  @Override
  public void close() {
    closing = true;
    consumer.wakeup();
    if (thread != null) {
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread);
    }
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void run(Path folder, ToIntFunction<ChannelName> shown) {
    try {
      consumer.assign(partitions);
      long[] ends = endOffsets();
      try (History history = History.open(folder, lanes, past -> isUsable(past, ends), shown)) {
        follow(history, ends);
      }
    } catch (IOException | UncheckedIOException e) {
      node.fail(
          new Failure(
              "Cannot write the channel history in %s: %s. Make room there, and start again."
                  .formatted(folder, Throwables.getRootCause(e).getMessage()),
              e));
    } catch (RuntimeException e) {
      if (!closing) {
        node.fail(e instanceof Failure failure ? failure : stopped(e));
      }
    }
  }

  /** One older than the retention may lack the notice that a channel has expired. */
  private boolean isUsable(Progress past, long[] ends) {
    return System.currentTimeMillis() - past.time() < topics.retention().toMillis()
        && IntStream.range(0, ends.length).allMatch(lane -> past.offsets().get(lane) <= ends[lane]);
  }

  private void follow(History history, long[] ends) {
    long[] offsets = history.progress().offsets().toArray();
    for (int lane = 0; lane < offsets.length; lane++) {
      consumer.seek(partitions.get(lane), offsets[lane]);
    }
    while (IntStream.range(0, ends.length).anyMatch(lane -> offsets[lane] < ends[lane])) {
      store(poll(history, offsets), history, offsets);
    }
    dispatcher.dispatch(new Batch(), history.progress().head(), history.view());
    while (!closing) {
      Cursor before = history.progress().head();
      Batch batch = poll(history, offsets);
      store(batch, history, offsets);
      if (!batch.changes().isEmpty() || !batch.repeats().isEmpty()) {
        dispatcher.dispatch(batch, before, history.view());
      }
    }
  }

  private static void store(Batch batch, History history, long[] offsets) {
    long now = System.currentTimeMillis();
    if (!batch.changes().isEmpty() || now - history.progress().time() > TOUCH.toMillis()) {
      history.apply(batch.changes(), ImmutableLongArray.copyOf(offsets), now);
    }
  }

  /** Reads what has come, and moves {@code offsets} past it. */
  private Batch poll(History history, long[] offsets) {
    Batch batch = new Batch();
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(POLL);
    } catch (OffsetOutOfRangeException e) {
      skipToStart(e.offsetOutOfRangePartitions(), history, offsets);
      return batch;
    }
    long behind = 0;
    for (int lane = 0; lane < offsets.length; lane++) {
      TopicPartition partition = partitions.get(lane);
      decode(records.records(partition), lane, batch);
      var next = records.nextOffsets().get(partition);
      if (next != null) {
        offsets[lane] = next.offset();
      }
      behind += consumer.currentLag(partition).orElse(0);
    }
    lag = behind;
    return batch;
  }

  private void decode(List<ConsumerRecord<byte[], byte[]>> records, int lane, Batch batch) {
    ChannelTopic<?> topic = topics.named(lanes.topic(lane));
    records.forEach(record -> untilDone(() -> batch.add(record, lane, topic)));
  }

  /** Compaction can move a partition's start past an offset; nothing may move its end back. */
  private void skipToStart(Map<TopicPartition, Long> missing, History history, long[] offsets) {
    consumer
        .beginningOffsets(missing.keySet())
        .forEach(
            (partition, start) -> {
              int lane = partitions.indexOf(partition);
              if (start <= offsets[lane]) {
                history.discard();
                throw new Failure(
                    "Kafka has lost the end of %s. Start again to rebuild the history from the rest."
                        .formatted(partition));
              }
              consumer.seek(partition, start);
              offsets[lane] = start;
            });
  }

  private long[] endOffsets() {
    Map<TopicPartition, Long> ends = new HashMap<>();
    untilDone(() -> ends.putAll(consumer.endOffsets(partitions)));
    return partitions.stream().mapToLong(each -> Objects.requireNonNull(ends.get(each))).toArray();
  }

  /** Waits out an outage of Kafka or of the schema registry. */
  private static void untilDone(Runnable work) {
    while (true) {
      try {
        work.run();
        return;
      } catch (RetriableException outage) {
        try {
          Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
          throw new InterruptException(e);
        }
      }
    }
  }

  private static Failure stopped(Throwable cause) {
    return new Failure(
        "The relay cannot follow the channel topics: " + Throwables.getRootCause(cause), cause);
  }

  private static Map<String, Object> config(NodeContext node) {
    Map<String, Object> config = new HashMap<>();
    config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000);
    config.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
    config.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    config.putAll(node.kafkaConfig());
    config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    config.put(ConsumerConfig.CLIENT_ID_CONFIG, node.namespace() + ".relay." + node.nodeId());
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return config;
  }
}
