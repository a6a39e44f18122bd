package dev.penstock.pipe.internal.async;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.calls.ManualWorkers;
import dev.penstock.pipe.internal.state.StreamsEntries;
import dev.penstock.pipe.internal.state.TaskState;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.streams.GatedTask;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.jspecify.annotations.Nullable;

/**
 * The Streams processor of one task of an async step. It passes everything on to a {@link
 * StepTask}.
 */
final class StepProcessor<K, V, R> implements FixedKeyProcessor<K, V, Object>, GatedTask {
  private static final String TEST_DRIVER = "org.apache.kafka.streams.TopologyTestDriver";

  private final StepDefinition<K, V, R> step;
  private @Nullable Running<K, V> running;

  /**
   * What a processor has between its {@code init} and its {@code close}.
   *
   * @param runtime null in a test driver
   * @param testWorkers null except in a test driver
   */
  private record Running<K, V>(
      FixedKeyProcessorContext<K, Object> context,
      SharedStep<V, ?> shared,
      StepTask<V> task,
      RecordIds ids,
      @Nullable StepRuntime runtime,
      @Nullable ManualWorkers testWorkers) {}

  StepProcessor(StepDefinition<K, V, R> step) {
    this.step = step;
  }

  @Override
  @SuppressWarnings(
      "unchecked") // The sink of failures takes keys as bytes, and all else takes a K.
  public void init(FixedKeyProcessorContext<K, Object> context) {
    close();
    StepRuntime runtime = (StepRuntime) context.appConfigs().get(StepRuntime.SETTING);
    ManualWorkers testWorkers = null;
    SharedStep<V, R> shared;
    if (runtime != null) {
      shared = runtime.share(step);
    } else if (StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(TEST_DRIVER)))) {
      testWorkers = new ManualWorkers(Instant.ofEpochMilli(context.currentSystemTimeMs()));
      shared =
          new SharedStep<>(
              context.applicationId(),
              step.name(),
              step.call(),
              topic -> true,
              testWorkers,
              new CompositeMeterRegistry(),
              ObservationRegistry.NOOP);
      shared.setTasksInAll(1);
    } else {
      throw new PipelineException(
          "The async step '%s' needs new AsyncStreams(...) in place of new KafkaStreams(...). Without it, the step has no back-pressure, and a replaced instance could repeat results"
              .formatted(step.name()));
    }
    TaskState state =
        new TaskState(
            new StreamsEntries(context.getStateStore(step.name() + StepDefinition.STORE_SUFFIX)));
    StepTask<V> task =
        new StepTask<>(
            shared,
            context.taskId().partition(),
            state,
            new StepOutput<>(step, shared, (FixedKeyProcessorContext<Object, Object>) context));
    running =
        new Running<>(
            context,
            shared,
            task,
            new RecordIds(context.applicationId(), step.name()),
            runtime,
            testWorkers);
    shared.addTasks(1);
    if (runtime != null) {
      runtime.thread.get().tasks.add(this);
    }
    // Only a punctuator may write between records. This one is due on every loop of the stream
    // thread, and the consumer's poll decides when a loop begins.
    context.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, now -> work());
  }

  @Override
  public void process(FixedKeyRecord<K, V> record) {
    Running<K, V> current = running();
    byte[] key =
        record.key() == null
            ? null
            : step.keySerde().serializer().serialize(current.shared().storeTopic, record.key());
    Envelope envelope =
        new Envelope(
            key,
            record.timestamp(),
            Envelope.withoutReserved(record.headers()),
            RecordLineage.NONE);
    boolean inTest = current.testWorkers() != null;
    if (inTest) {
      work();
    }
    current
        .task()
        .accept(
            current.ids().next(current.context().recordMetadata(), key, record.timestamp()),
            envelope,
            record.value());
    if (inTest) {
      work();
    }
  }

  @Override
  public void close() {
    if (running != null) {
      if (running.runtime() != null) {
        running.runtime().thread.get().tasks.remove(this);
      }
      running.task().pipe.close();
      running.shared().addTasks(-1);
      running = null;
    }
  }

  @Override
  public boolean reads(TopicPartition partition) {
    return partition.partition() == taskId().partition()
        && shared().inputTopics.test(partition.topic());
  }

  @Override
  public boolean full() {
    return running().task().pipe.full();
  }

  @Override
  public long wakeAt(long now) {
    return running().task().wakeAt(now);
  }

  @Override
  public boolean expecting() {
    return running().task().pipe.expecting();
  }

  TaskId taskId() {
    return running().context().taskId();
  }

  SharedStep<V, ?> shared() {
    return running().shared();
  }

  Optional<Duration> grace() {
    return Optional.ofNullable(step.grace());
  }

  /**
   * Returns the timestamp of the record whose result is next, or the largest long if none waits.
   */
  long nextTimestamp() {
    return running().task().pipe.nextTimestamp();
  }

  private Running<K, V> running() {
    return requireNonNull(running);
  }

  /**
   * In a test driver the calls run here too, and the clock stops for each retry on its way to the
   * driver's.
   */
  private void work() {
    StepTask<V> task = running().task();
    ManualWorkers workers = running().testWorkers();
    if (workers == null) {
      task.work();
      return;
    }
    long end = running().context().currentSystemTimeMs();
    while (true) {
      task.work();
      if (!workers.runDue()) {
        long next = Math.min(task.wakeAt(workers.now()), workers.nextAlarm());
        workers.moveTo(Math.max(workers.now(), Math.min(next, end)));
        if (next > end) {
          return;
        }
      }
    }
  }
}
