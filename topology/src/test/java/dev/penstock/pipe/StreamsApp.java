package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static java.time.Duration.ofHours;

import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/**
 * A user's own Streams application with two async steps, as a process for tests to kill and freeze.
 * Its first step hangs until a file exists.
 */
final class StreamsApp {
  private StreamsApp() {}

  /** Returns the settings of an application that takes its partitions over quickly. */
  static Properties settings(String servers, String application, String instance) {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", servers);
    settings.put("application.id", application);
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("state.dir", Path.of("target", "state", application + instance).toString());
    settings.put("consumer.session.timeout.ms", 6000);
    settings.put("consumer.heartbeat.interval.ms", 500);
    settings.put("group.instance.id", instance);
    return settings;
  }

  /** Leads from the topic {@code <application>-in} to {@code <application>-out}. */
  static Topology topology(String application, Path up) {
    CallPolicy<String> policy = CallPolicy.<String>orderedByKey(ofHours(1)).concurrency(50);
    Call<String, String> waiting =
        (value, context) -> {
          while (!Files.exists(up)) {
            Thread.sleep(10);
          }
          return value;
        };
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> first =
        AsyncStep.io("first", policy, TEXT, TEXT, waiting)
            .after(builder.stream(application + "-in", Consumed.with(TEXT, TEXT)))
            .mapValues(value -> Worker.hold(application, value));
    AsyncStep.ioAsync(
            "second",
            policy,
            TEXT,
            TEXT,
            (String value, CallContext context) -> CompletableFuture.completedFuture(value))
        .after(first)
        .to(application + "-out", Produced.with(TEXT, TEXT));
    return builder.build();
  }

  static ChildProcess start(Kafka kafka, List<String> options, String instance, Path up) {
    return kafka.own(
        ChildProcess.java(
            options,
            StreamsApp.class,
            SharedBroker.bootstrapServers(),
            kafka.namespace,
            instance,
            up.toString()));
  }

  public static void main(String[] arguments) {
    KafkaStreams streams =
        new AsyncStreams(
            topology(arguments[1], Path.of(arguments[3])),
            settings(arguments[0], arguments[1], arguments[2]));
    AtomicInteger runs = new AtomicInteger();
    streams.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.RUNNING) {
            System.out.println("running " + runs.incrementAndGet());
          }
        });
    streams.start();
  }
}
