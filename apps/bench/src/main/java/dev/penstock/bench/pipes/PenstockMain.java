package dev.penstock.bench.pipes;

import dev.penstock.pipe.AsyncStep;
import dev.penstock.pipe.AsyncStreams;
import dev.penstock.pipe.Batch;
import dev.penstock.pipe.BatchResult;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Flow;
import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** Penstock's side of the benchmarks of calls, with its defaults and each key's calls in order. */
public final class PenstockMain {
  static final Batch BATCH = Batch.of(50, Duration.ofMillis(100));
  private static final Serde<String> TEXT = Serdes.String();

  /** The ways to make a call. */
  enum Form {
    IO,
    IO_ASYNC,
    IO_BATCH,
    ASYNC_STEP
  }

  private PenstockMain() {}

  /** Takes the name of a form. */
  public static void main(String[] arguments) throws IOException {
    Form form = Form.valueOf(arguments[0]);
    Worker.serve(run -> start(form, run));
  }

  private static AutoCloseable start(Form form, Worker.Run run) {
    CallPolicy<String> policy =
        CallPolicy.<String>orderedByKey(Duration.ofSeconds(10)).concurrency(run.concurrency());
    return switch (form) {
      case IO ->
          pipe(
              run, in -> in.io("call", policy, (value, call) -> Work.blocking(Work.result(value))));
      case IO_ASYNC ->
          pipe(
              run,
              in -> in.ioAsync("call", policy, (value, call) -> Work.later(Work.result(value))));
      case IO_BATCH -> pipe(run, in -> batched(in, policy));
      case ASYNC_STEP -> step(run, policy);
    };
  }

  private static Flow<String> batched(Flow<String> input, CallPolicy<String> policy) {
    return input.ioBatch(
        "call",
        policy,
        BATCH,
        items ->
            Work.blocking(
                items.stream().map(item -> BatchResult.of(Work.result(item.value()))).toList()));
  }

  private static PipeHost pipe(Worker.Run run, UnaryOperator<Flow<String>> call) {
    Pipeline p = Pipeline.named("calls");
    call.apply(p.from("source", Topic.existing(run.from(), TEXT)))
        .to(Topic.existing(run.to(), TEXT));
    return PipeHost.start(HostOptions.of(settings(run)).namespace(run.to()), List.of(p));
  }

  private static KafkaStreams step(Worker.Run run, CallPolicy<String> policy) {
    StreamsBuilder builder = new StreamsBuilder();
    AsyncStep.io("call", policy, TEXT, TEXT, (value, call) -> Work.blocking(Work.result(value)))
        .after(builder.stream(run.from(), Consumed.with(TEXT, TEXT)))
        .to(run.to(), Produced.with(TEXT, TEXT));
    Properties settings = settings(run);
    settings.putAll(Track.handWrittenSettings(run.to()));
    KafkaStreams streams = new AsyncStreams(builder.build(), settings);
    streams.start();
    return streams;
  }

  private static Properties settings(Worker.Run run) {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", run.servers());
    settings.put("state.dir", run.folder().toString());
    return settings;
  }
}
