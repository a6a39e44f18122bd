package dev.penstock.examples.spring;

import dev.penstock.pipe.HostOptions;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.SetInstance;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Runs every Pipeline bean in one host, and reports its health. */
@Component
class Pipes implements SmartLifecycle, HealthIndicator {
  private final HostOptions options;
  private final List<Pipeline> pipelines;
  private final FatalErrors fatalErrors;
  private volatile @Nullable PipeHost host;

  Pipes(
      @Value("${spring.application.name}") String namespace,
      KafkaProperties kafka,
      KafkaConnectionDetails connection,
      MeterRegistry meters,
      ObservationRegistry observations,
      List<Pipeline> pipelines,
      FatalErrors fatalErrors) {
    Map<String, Object> settings =
        KafkaConfigBuilder.of(kafka).streams().withConnectionDetails(connection).build();
    settings.remove("application.id"); // Each set has its own.
    this.options =
        HostOptions.of(settings)
            .namespace(namespace)
            .meterRegistry(meters)
            .observationRegistry(observations);
    this.pipelines = pipelines;
    this.fatalErrors = fatalErrors;
  }

  PipeHost host() {
    return Objects.requireNonNull(host, "The pipes are not running");
  }

  @Override
  public int getPhase() {
    return DEFAULT_PHASE - 4096; // Starts before the web server, and stops after it.
  }

  @Override
  public void start() {
    host = PipeHost.start(options, pipelines);
    host()
        .stopped()
        .exceptionally(
            failure -> {
              fatalErrors.report("pipes", String.valueOf(failure.getCause()));
              return null;
            });
  }

  @Override
  public void stop() {
    host().close();
    host = null;
  }

  @Override
  public boolean isRunning() {
    return host != null;
  }

  @Override
  public Health health() {
    PipeHost current = host;
    if (current == null || !current.isRunning()) {
      return Health.down().build();
    }
    Map<String, String> waiting = new TreeMap<>();
    for (SetInstance set : current.registry()) {
      for (SetInstance.Pipe pipe : set.pipes()) {
        pipe.waiting().ifPresent(why -> waiting.put(set.pipeline() + "." + pipe.name(), why));
      }
    }
    return Health.up().withDetail("waiting", waiting).build();
  }
}
