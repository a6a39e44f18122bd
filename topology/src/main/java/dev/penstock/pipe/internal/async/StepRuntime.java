package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.AsyncStreams;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.calls.Drain;
import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.cluster.HostSettings;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.host.KafkaVersion;
import dev.penstock.pipe.internal.kinds.CallDefinition;
import dev.penstock.pipe.internal.streams.GatedClients;
import dev.penstock.pipe.internal.streams.ThreadState;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the steps of one {@link AsyncStreams} share. Thread-safe. */
public final class StepRuntime {
  /** The runtime reaches the processors as the value of this Streams setting. */
  static final String SETTING = "penstock.async.steps";

  private static final Logger LOG = LoggerFactory.getLogger(StepRuntime.class);

  final ThreadLocal<ThreadState<StepProcessor<?, ?, ?>>> thread =
      ThreadLocal.withInitial(ThreadState::new);

  private final Map<String, Object> settings;
  private final String application;
  private final TopologyMap topology;
  private final MeterRegistry meters;
  private final ObservationRegistry observations;
  private final ThreadWorkers workers = new ThreadWorkers();
  private final Map<String, SharedStep<?, ?>> steps = new ConcurrentHashMap<>();
  private volatile Set<String> topicsAtStart = Set.of();
  private volatile boolean closing;

  public StepRuntime(
      Topology topology,
      Properties properties,
      MeterRegistry meters,
      ObservationRegistry observations) {
    KafkaVersion.check();
    this.settings = new HostSettings(properties).kafka;
    this.application = String.valueOf(settings.get(StreamsConfig.APPLICATION_ID_CONFIG));
    this.topology = new TopologyMap(topology.describe());
    this.meters = meters;
    this.observations = observations;
    require(
        "processing.guarantee",
        "at_least_once",
        StreamsConfig.EXACTLY_ONCE_V2,
        "a result and the removal of its input must be one transaction");
    require(
        "group.protocol",
        "classic",
        "classic",
        "with the other protocol Streams does not take the consumer that pauses a full step");
  }

  public Properties properties() {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.put(SETTING, this);
    return properties;
  }

  public KafkaClientSupplier clients() {
    return new GatedClients(
        thread::get, consumer -> new StepConsumer(consumer, thread::get, () -> closing));
  }

  public void checkDeployment() {
    try (KafkaClients clients = new KafkaClients(settings, application)) {
      topicsAtStart = clients.get("list the topics", clients.admin().listTopics().names());
      new StateCheck(clients, application, topology, topicsAtStart).run();
    }
  }

  public Map<String, String> waitingSteps() {
    Map<String, String> reasons = new TreeMap<>();
    steps.forEach(
        (name, step) -> step.callee().waiting().ifPresent(reason -> reasons.put(name, reason)));
    return reasons;
  }

  public void drain(Duration timeout) {
    Drain.await(steps.values().stream().map(SharedStep::callee).toList(), timeout);
    closing = true;
  }

  public void close() {
    workers.close();
    steps.values().forEach(step -> step.context().meters().close());
  }

  /** Returns what the tasks of a step share, and checks the step when its first task begins. */
  @SuppressWarnings("unchecked") // A topology has one step of each name.
  <V, R> SharedStep<V, R> share(StepDefinition<?, V, R> step) {
    return (SharedStep<V, R>)
        steps.computeIfAbsent(
            step.name(),
            name -> {
              checkFailureTopic(step);
              LateResultsCheck.run(
                  step, topology, stores -> StoreLifetimes.read(settings, application, stores));
              return new SharedStep<>(
                  application,
                  name,
                  ordered(step),
                  topology.inputTopics(name, application),
                  workers,
                  meters,
                  observations);
            });
  }

  private <V, R> CallDefinition<V, R> ordered(StepDefinition<?, V, R> step) {
    Set<String> stores = topology.storesAfter(step.name());
    if (step.grace() == null && (step.anyOrder() || stores.isEmpty())) {
      return step.call();
    }
    LOG.info(
        "The step '{}' passes its results on in the order of their inputs, because they reach {}. So a slow record holds back those after it; inAnyOrder() lifts that",
        step.name(),
        stores);
    return step.call().inInputOrder();
  }

  private void checkFailureTopic(StepDefinition<?, ?, ?> step) {
    if (step.failureTopic() != null && !topicsAtStart.contains(step.failureTopic())) {
      LOG.warn(
          "The topic '{}' for the failures of step '{}' does not exist. Create it: unless your brokers create topics by themselves, the first failure will stop the task",
          step.failureTopic(),
          step.name());
    }
    Object streamsOwn = settings.get("errors.dead.letter.queue.topic.name");
    if (streamsOwn != null && step.failureTopic() == null) {
      throw new PipelineException(
          "Streams' dead letter queue would get the failures of step '%s' without their keys and values. Add failuresTo(\"%s\") to the step"
              .formatted(step.name(), streamsOwn));
    }
  }

  private void require(String setting, String byDefault, String needed, String reason) {
    String value = String.valueOf(settings.getOrDefault(setting, byDefault)).strip();
    if (!value.equalsIgnoreCase(needed)) {
      throw new PipelineException(
          "An async step needs %s=%s, and not %s, because %s"
              .formatted(setting, needed, value, reason));
    }
  }
}
