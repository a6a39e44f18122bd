package dev.penstock.pipe;

import dev.penstock.pipe.internal.async.FailedRecord;
import dev.penstock.pipe.internal.async.StepRuntime;
import dev.penstock.pipe.internal.calls.Drain;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;

/**
 * A {@link KafkaStreams} for a topology with {@link AsyncStep}s. Use it in the same way, with the
 * same {@code application.id} and settings. It needs {@code processing.guarantee=exactly_once_v2}.
 *
 * <pre>{@code
 * KafkaStreams streams = new AsyncStreams(builder.build(), properties);
 * streams.start();
 * Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
 * }</pre>
 *
 * <p>It supplies the consumer that pauses the input of a full step, and the producer that stops a
 * replaced instance from committing. Closing it first waits for the calls in flight.
 */
public final class AsyncStreams extends KafkaStreams {
  private final StepRuntime runtime;
  private volatile Duration drainTimeout = Drain.DEFAULT_TIMEOUT;

  /**
   * Prepares a topology, with no meters and no tracing.
   *
   * @throws PipelineException if the settings cannot give exactly-once results
   */
  public AsyncStreams(Topology topology, Properties properties) {
    this(topology, properties, new CompositeMeterRegistry(), ObservationRegistry.NOOP);
  }

  /** Prepares a topology whose steps have the meters and the observations of an {@code io} pipe. */
  public AsyncStreams(
      Topology topology,
      Properties properties,
      MeterRegistry meters,
      ObservationRegistry observations) {
    this(topology, new StepRuntime(topology, properties, meters, observations));
  }

  private AsyncStreams(Topology topology, StepRuntime runtime) {
    super(withFailureTopics(topology), runtime.properties(), runtime.clients());
    this.runtime = runtime;
  }

  /**
   * Adds the sinks that {@link AsyncStep#failuresTo} writes to, and returns the topology. The
   * constructor does this itself, so only a {@code TopologyTestDriver} needs it.
   */
  public static Topology withFailureTopics(Topology topology) {
    return FailedRecord.addSinks(topology);
  }

  /** Sets how long a close waits for the calls in flight. The default is 10 seconds. */
  public void setDrainTimeout(Duration timeout) {
    drainTimeout = timeout;
  }

  /**
   * Says why each step that is not making some of its calls is waiting, as for a callee that is
   * down.
   */
  public Map<String, String> waitingSteps() {
    return runtime.waitingSteps();
  }

  /**
   * Starts the application. If it refuses, it closes itself.
   *
   * @throws PipelineException if an edit of the topology has renamed a store that Kafka has, or if
   *     a step that has gone has left records behind
   */
  @Override
  public synchronized void start() {
    try {
      runtime.checkDeployment();
    } catch (PipelineException refusal) {
      close();
      throw refusal;
    }
    super.start();
  }

  @Override
  public void close() {
    close(Duration.ofMillis(Long.MAX_VALUE));
  }

  /**
   * Waits for the calls in flight for at most half of {@code timeout}, so that there is time to
   * commit.
   */
  @Override
  public synchronized boolean close(Duration timeout) {
    return drainAndClose(
        Collections.min(List.of(drainTimeout, timeout.dividedBy(2))),
        waited -> super.close(timeout.minus(waited)));
  }

  /** Waits for the calls in flight before the options' timeout begins. */
  @Override
  public synchronized boolean close(org.apache.kafka.streams.CloseOptions options) {
    return drainAndClose(drainTimeout, waited -> super.close(options));
  }

  /** Waits for the calls in flight before the options' timeout begins. */
  @Override
  @SuppressWarnings({"deprecation", "removal"}) // Frameworks still call it.
  public synchronized boolean close(KafkaStreams.CloseOptions options) {
    return drainAndClose(drainTimeout, waited -> super.close(options));
  }

  private boolean drainAndClose(Duration longest, Predicate<Duration> close) {
    long began = System.nanoTime();
    runtime.drain(state().isRunningOrRebalancing() && !isPaused() ? longest : Duration.ZERO);
    try {
      return close.test(
          Collections.min(List.of(longest, Duration.ofNanos(System.nanoTime() - began))));
    } finally {
      runtime.close();
    }
  }
}
