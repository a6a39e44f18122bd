package dev.penstock.bench.pipes;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Confluent's parallel-consumer in its transactional mode, with its defaults. */
public final class ParallelConsumerMain {
  private ParallelConsumerMain() {}

  /** Takes the broker's address, the topics to read and to write, and the concurrency. */
  public static void main(String[] arguments) {
    String to = arguments[2];
    Map<String, Object> reading =
        Map.of(
            "bootstrap.servers",
            arguments[0],
            "group.id",
            to,
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed");
    Map<String, Object> writing =
        Map.of("bootstrap.servers", arguments[0], "transactional.id", to, "batch.size", 128 << 10);
    ParallelStreamProcessor<String, String> processor =
        ParallelStreamProcessor.createEosStreamProcessor(
            ParallelConsumerOptions.<String, String>builder()
                .consumer(
                    new KafkaConsumer<>(
                        reading, new StringDeserializer(), new StringDeserializer()))
                .producer(
                    new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer()))
                .ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
                .commitMode(ParallelConsumerOptions.CommitMode.PERIODIC_TRANSACTIONAL_PRODUCER)
                .maxConcurrency(Integer.parseInt(arguments[3]))
                .build());
    processor.subscribe(List.of(arguments[1]));
    processor.pollAndProduce(
        record -> new ProducerRecord<>(to, record.key(), CallBenchmark.slowCall(record.value())));
  }
}
