package dev.penstock.bench.pipes;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.io.IOException;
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

  public static void main(String[] arguments) throws IOException {
    Worker.serve(ParallelConsumerMain::start);
  }

  private static AutoCloseable start(Worker.Run run) {
    String to = run.to();
    Map<String, Object> reading =
        Map.of(
            "bootstrap.servers",
            run.servers(),
            "group.id",
            to,
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed");
    Map<String, Object> writing =
        Map.of("bootstrap.servers", run.servers(), "transactional.id", to, "batch.size", 128 << 10);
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
                .maxConcurrency(run.concurrency())
                .build());
    processor.subscribe(List.of(run.from()));
    processor.pollAndProduce(
        record ->
            new ProducerRecord<>(to, record.key(), Work.blocking(Work.result(record.value()))));
    return processor;
  }
}
