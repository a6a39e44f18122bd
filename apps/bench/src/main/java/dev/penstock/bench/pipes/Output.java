package dev.penstock.bench.pipes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The committed records of a contender's output topic. Each one that is read is checked. */
final class Output implements AutoCloseable {
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofMillis(100);

  /** One commit becomes readable a partition at a time, so changes this close count as one. */
  private static final Duration ONE_COMMIT = Duration.ofMillis(50);

  /** The committed end of each partition, and the {@link System#nanoTime} when it got there. */
  record Commit(long nanos, Map<TopicPartition, Long> ends) {
    long offsets() {
      return ends.values().stream().mapToLong(end -> end).sum();
    }

    boolean includes(ConsumerRecord<?, ?> record) {
      return record.offset()
          < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L);
    }
  }

  private final Consumer<String, String> reader;
  private final List<TopicPartition> partitions;
  private final OutputCheck check;

  Output(Properties settings, String topic, OutputCheck check) {
    this.check = check;
    settings.put("isolation.level", "read_committed");
    settings.put("auto.offset.reset", "earliest");
    reader = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    partitions =
        IntStream.range(0, Track.PARTITIONS).mapToObj(p -> new TopicPartition(topic, p)).toList();
    reader.assign(partitions);
  }

  /** Returns the commits that came before the ends added up to over {@code offsets}. */
  List<Commit> watchUpTo(long offsets) throws InterruptedException {
    List<Commit> commits = new ArrayList<>();
    Commit latest = look();
    long commitBegan = latest.nanos();
    while (latest.offsets() <= offsets) {
      Thread.sleep(10);
      Commit now = look();
      if (now.offsets() == latest.offsets()) {
        requireProgressSince(latest.nanos());
        continue;
      }
      if (now.nanos() - commitBegan > ONE_COMMIT.toNanos()) {
        commits.add(latest);
        commitBegan = now.nanos();
      }
      latest = now;
    }
    return commits;
  }

  /** Reads until {@code count} results have come in all, and hands on each with its number. */
  void readUpTo(int count, ObjIntConsumer<ConsumerRecord<String, String>> each) {
    long progress = System.nanoTime();
    while (check.count() < count) {
      requireProgressSince(progress);
      for (ConsumerRecord<String, String> record : reader.poll(POLL)) {
        each.accept(record, check.accept(record.key(), record.value()));
        progress = System.nanoTime();
      }
    }
  }

  /** Reads to the end once the contender has stopped, so that a surplus record fails the check. */
  void readRest() {
    Commit end = look();
    while (end.ends().entrySet().stream()
        .anyMatch(last -> reader.position(last.getKey()) < last.getValue())) {
      requireProgressSince(end.nanos());
      reader.poll(POLL).forEach(record -> check.accept(record.key(), record.value()));
    }
  }

  @Override
  public void close() {
    reader.close();
  }

  /** It reads no record, so it takes little processor time from the contender. */
  private Commit look() {
    Map<TopicPartition, Long> ends = reader.endOffsets(partitions);
    return new Commit(System.nanoTime(), ends);
  }

  private static void requireProgressSince(long nanos) {
    if (System.nanoTime() - nanos > LONGEST_SILENCE.toNanos()) {
      throw new IllegalStateException(
          "Results are missing, and none has come for " + LONGEST_SILENCE.toSeconds() + " s");
    }
  }
}
