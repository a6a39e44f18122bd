package dev.penstock.bench.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Flink's ordered async I/O between its Kafka source and its exactly-once Kafka sink. One local
 * cluster runs a new job for each run. The class path comes from {@code apps/bench/flink/pom.xml}.
 */
public final class FlinkMain {
  private static final String LOOPBACK = "127.0.0.1";

  private final MiniCluster cluster;
  private final Duration checkpoints;
  private final int parallelism;
  private final TransactionNamingStrategy naming;

  private FlinkMain(Duration checkpoints, int parallelism, TransactionNamingStrategy naming) {
    this.checkpoints = checkpoints;
    this.parallelism = parallelism;
    this.naming = naming;
    Map<String, String> settings =
        Map.of(
            "rest.address", LOOPBACK,
            "rest.bind-address", LOOPBACK,
            "rest.bind-port", "0",
            "jobmanager.bind-host", LOOPBACK,
            "taskmanager.host", LOOPBACK,
            "taskmanager.bind-host", LOOPBACK);
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(parallelism)
                .build());
  }

  /** Takes the milliseconds between checkpoints, the parallelism, and how to name transactions. */
  public static void main(String[] arguments) throws Exception {
    FlinkMain flink =
        new FlinkMain(
            Duration.ofMillis(Long.parseLong(arguments[0])),
            Integer.parseInt(arguments[1]),
            TransactionNamingStrategy.valueOf(arguments[2]));
    flink.cluster.start();
    Worker.serve(flink::start);
  }

  private AutoCloseable start(Worker.Run run) throws Exception {
    JobID job = cluster.submitJob(job(run)).get().getJobID();
    return () -> {
      cluster.cancelJob(job).get();
      cluster.requestJobResult(job).get();
    };
  }

  private JobGraph job(Worker.Run run) {
    // A checkpoint holds the records in flight, which can be too many for the job manager's memory.
    Map<String, String> settings =
        Map.of(
            "execution.checkpointing.dir", run.folder().toUri().toString(),
            "execution.checkpointing.interval", checkpoints.toMillis() + " ms",
            "execution.checkpointing.mode", "EXACTLY_ONCE",
            "pipeline.object-reuse", "true",
            "restart-strategy.type", "none");
    StreamExecutionEnvironment flink =
        new StreamExecutionEnvironment(Configuration.fromMap(settings));
    flink.setParallelism(parallelism);
    // The operators form one chain, so no record is shuffled or waits in a network buffer.
    AsyncDataStream.orderedWait(
            flink.fromSource(source(run), WatermarkStrategy.noWatermarks(), "source"),
            new Call(),
            10,
            TimeUnit.SECONDS,
            run.concurrency() / parallelism)
        .sinkTo(sink(run));
    return flink.getStreamGraph().getJobGraph();
  }

  private static KafkaSource<Tuple2<String, String>> source(Worker.Run run) {
    return KafkaSource.<Tuple2<String, String>>builder()
        .setBootstrapServers(run.servers())
        .setTopics(run.from())
        .setGroupId(run.to())
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setProperty("isolation.level", "read_committed")
        .setDeserializer(new KeyAndValue())
        .build();
  }

  private KafkaSink<Tuple2<String, String>> sink(Worker.Run run) {
    return KafkaSink.<Tuple2<String, String>>builder()
        .setBootstrapServers(run.servers())
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(run.to())
        .setTransactionNamingStrategy(naming)
        // Flink's default of an hour is more than a broker allows.
        .setProperty("transaction.timeout.ms", "60000")
        // These three are as in Penstock's producer. A checkpoint sends whatever lingers.
        .setProperty("batch.size", String.valueOf(128 << 10))
        .setProperty("linger.ms", "500")
        .setProperty("retry.backoff.ms", "2")
        .setRecordSerializer(
            KafkaRecordSerializationSchema.<Tuple2<String, String>>builder()
                .setTopic(run.to())
                .setKeySerializationSchema(new Field(0))
                .setValueSerializationSchema(new Field(1))
                .build())
        .build();
  }

  /** It is a class because Flink reads its type by reflection, which fails for a lambda. */
  private static final class Field implements SerializationSchema<Tuple2<String, String>> {
    private final int position;

    Field(int position) {
      this.position = position;
    }

    @Override
    public byte[] serialize(Tuple2<String, String> record) {
      return record.<String>getField(position).getBytes(UTF_8);
    }
  }

  private static final class Call
      implements AsyncFunction<Tuple2<String, String>, Tuple2<String, String>> {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A result that is lost times out.
    public void asyncInvoke(
        Tuple2<String, String> record, ResultFuture<Tuple2<String, String>> outcome) {
      String key = record.f0;
      Work.later(Work.result(record.f1))
          .thenAccept(result -> outcome.complete(List.of(Tuple2.of(key, result))));
    }
  }

  private static final class KeyAndValue
      implements KafkaRecordDeserializationSchema<Tuple2<String, String>> {
    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<Tuple2<String, String>> out) {
      out.collect(Tuple2.of(new String(record.key(), UTF_8), new String(record.value(), UTF_8)));
    }

    @Override
    public TypeInformation<Tuple2<String, String>> getProducedType() {
      return Types.TUPLE(Types.STRING, Types.STRING);
    }
  }
}
