package dev.penstock.examples.spring;

import dev.penstock.pipe.AsyncStreams;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.Properties;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.kafka.config.KafkaStreamsCustomizer;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.config.StreamsBuilderFactoryBeanConfigurer;
import org.springframework.stereotype.Component;

/** Makes Spring run its topology in an AsyncStreams, and reports its health. */
@Component
class AsyncSteps
    implements StreamsBuilderFactoryBeanConfigurer, KafkaStreamsCustomizer, HealthIndicator {
  private final MeterRegistry meters;
  private final ObservationRegistry observations;
  private final FatalErrors fatalErrors;
  private volatile @Nullable AsyncStreams started; // Null until it first runs.

  AsyncSteps(MeterRegistry meters, ObservationRegistry observations, FatalErrors fatalErrors) {
    this.meters = meters;
    this.observations = observations;
    this.fatalErrors = fatalErrors;
  }

  @Override
  public void configure(StreamsBuilderFactoryBean factory) {
    factory.setKafkaStreamsCustomizer(this);
  }

  @Override
  public KafkaStreams initKafkaStreams(
      Topology topology, Properties properties, KafkaClientSupplier unused) {
    return new AsyncStreams(topology, properties, meters, observations);
  }

  @Override
  public void customize(KafkaStreams streams) {
    streams.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.RUNNING) {
            started = (AsyncStreams) streams;
          } else if (state == KafkaStreams.State.ERROR) {
            fatalErrors.report("asyncSteps", "Kafka Streams has failed, and has logged the cause");
          }
        });
  }

  @Override
  public Health health() {
    AsyncStreams streams = started;
    return streams == null || !streams.state().isRunningOrRebalancing()
        ? Health.down().build()
        : Health.up().withDetail("waiting", streams.waitingSteps()).build();
  }
}
