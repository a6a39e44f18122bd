package dev.penstock.pipe.internal.async;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.CallFailedException;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.schemas.pipe.HeldRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Forwards the results and failures of one task of a step into the topology. Stream thread only.
 */
final class StepOutput<K, V> implements StepTask.Output {
  private static final Logger LOG = LoggerFactory.getLogger(StepOutput.class);
  private static final long LOG_EVERY_MILLIS = 60_000;

  private final StepDefinition<K, V, ?> step;
  private final SharedStep<V, ?> shared;
  private final FixedKeyProcessorContext<Object, Object> context;
  private final String resultsNode;
  private final Map<String, Long> logged = new HashMap<>();

  StepOutput(
      StepDefinition<K, V, ?> step,
      SharedStep<V, ?> shared,
      FixedKeyProcessorContext<Object, Object> context) {
    this.step = step;
    this.shared = shared;
    this.context = context;
    this.resultsNode = step.name() + StepDefinition.RESULTS_SUFFIX;
  }

  @Override
  public void result(String id, OutgoingRecord result) {
    Duration grace = step.grace();
    long lateness = grace == null ? 0 : context.currentStreamTimeMs() - result.time();
    if (grace != null && lateness > grace.toMillis()) {
      shared.lateResults.increment();
      warn(
          "The step '{}' has a result that is {} ms behind its task, which is past the grace period, so a join or a window may lose it",
          lateness);
    }
    String outer = RecordIds.CAUSE.get();
    RecordIds.CAUSE.set(id);
    try {
      context.forward(
          FixedKeyRecords.of(keyOf(result.key()), result.value(), result.time(), result.headers()),
          resultsNode);
    } finally {
      RecordIds.CAUSE.set(outer);
    }
  }

  @Override
  public void failure(HeldRecord input, Throwable cause, int attempts) {
    Envelope envelope = Envelope.of(input);
    byte[] value = Codec.bytesOrNull(input.getValue());
    String topic = step.failureTopic();
    if (topic == null) {
      ResultProcessor.FAILURE.set(new CallFailedException(step.name(), attempts, cause));
      try {
        context.forward(
            FixedKeyRecords.of(
                keyOf(envelope.rawKey()),
                valueIfReadable(value),
                envelope.time(),
                envelope.kafkaHeaders()),
            resultsNode);
      } finally {
        ResultProcessor.FAILURE.remove();
      }
      return;
    }
    warn(
        "The step '{}' has given up a record, and writes it to its topic of failures: {}",
        Failures.oneLine(cause));
    List<Header> headers =
        envelope
            .withHeader("penstock.step", step.name().getBytes(UTF_8))
            .withHeader("penstock.cause", Failures.oneLine(cause).getBytes(UTF_8))
            .withHeader("penstock.attempts", String.valueOf(attempts).getBytes(UTF_8))
            .kafkaHeaders();
    try {
      context.forward(
          FixedKeyRecords.of(
              envelope.rawKey(), new FailedRecord(topic, value), envelope.time(), headers),
          step.name() + FailedRecord.SINK_SUFFIX);
    } catch (StreamsException e) {
      if (context.appConfigs().containsKey(StepRuntime.SETTING)) {
        throw e;
      }
      throw new PipelineException(
          "The step '"
              + step.name()
              + "' cannot write a failure. Give the test driver AsyncStreams.withFailureTopics(topology)",
          e);
    }
  }

  private @Nullable K keyOf(byte @Nullable [] key) {
    return key == null ? null : step.keySerde().deserializer().deserialize(shared.storeTopic, key);
  }

  /** If the call failed because its input cannot be read, the exception handler gets the bytes. */
  private @Nullable Object valueIfReadable(byte @Nullable [] value) {
    try {
      return value == null
          ? null
          : step.call().serde().deserializer().deserialize(shared.storeTopic, value);
    } catch (RuntimeException unreadable) {
      return value;
    }
  }

  private void warn(String message, Object detail) {
    long now = shared.context().now();
    if (now - logged.getOrDefault(message, -LOG_EVERY_MILLIS) >= LOG_EVERY_MILLIS) {
      logged.put(message, now);
      LOG.warn(
          message + " (the next ones in this task are not logged for a minute)",
          step.name(),
          detail);
    }
  }
}
