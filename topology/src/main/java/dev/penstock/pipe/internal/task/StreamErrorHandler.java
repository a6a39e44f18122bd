package dev.penstock.pipe.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Makes a dead letter of a record that the user's Streams DSL code cannot deserialize. The letter
 * travels to the set's control topic, in the transaction that skips the record. Streams makes this
 * handler by reflection. Thread-safe.
 */
public final class StreamErrorHandler
    implements DeserializationExceptionHandler, ProcessingExceptionHandler {
  private static final String SETUP = "penstock.stream.error.setup";

  private record Setup(
      SetContext context,
      Function<OutgoingRecord, CompletableFuture<Void>> sender,
      @Nullable Object usersHandler) {}

  private @Nullable Setup setup;
  private @Nullable ProcessingExceptionHandler usersHandler;

  /**
   * Adds the handler to a set's settings. Handlers that the user has named keep deciding for the
   * DSL code, but never for the set's own pipes, where skipping a record would lose it.
   *
   * @param sender writes outside any transaction, as the thread of a global table must
   */
  public static void install(
      Map<String, Object> settings,
      SetContext context,
      Function<OutgoingRecord, CompletableFuture<Void>> sender) {
    Object users =
        settings.put(
            StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG, StreamErrorHandler.class);
    settings.put(SETUP, new Setup(context, sender, users));
    if (!settings.containsKey("default.deserialization.exception.handler")) {
      settings.putIfAbsent(
          StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG, StreamErrorHandler.class);
    }
  }

  @Override
  public void configure(Map<String, ?> settings) {
    setup = (Setup) requireNonNull(settings.get(SETUP));
    if (setup.usersHandler() != null) {
      Class<?> type =
          (Class<?>)
              ConfigDef.parseType(
                  StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
                  setup.usersHandler(),
                  ConfigDef.Type.CLASS);
      usersHandler = (ProcessingExceptionHandler) Utils.newInstance(type);
      usersHandler.configure(settings);
    }
  }

  @Override
  public DeserializationExceptionHandler.Response handleError(
      ErrorHandlerContext where, ConsumerRecord<byte[], byte[]> record, Exception failure) {
    return Failures.isOutage(failure)
        ? DeserializationExceptionHandler.Response.fail()
        : DeserializationExceptionHandler.Response.resume(deadLetter(where, failure));
  }

  /**
   * Handles a failure while the DSL code processes a record. A global table loads its records
   * without deserializing them, so a malformed one fails only here, when it is looked up.
   */
  @Override
  public ProcessingExceptionHandler.Response handleError(
      ErrorHandlerContext where, Record<?, ?> record, Exception failure) {
    if (SetTopology.PIPES.equals(where.processorNodeId()) || Failures.isOutage(failure)) {
      return ProcessingExceptionHandler.Response.fail();
    }
    if (usersHandler != null) {
      return usersHandler.handleError(where, record, failure);
    }
    return Failures.involves(failure, SerializationException.class)
        ? ProcessingExceptionHandler.Response.resume(deadLetter(where, failure))
        : ProcessingExceptionHandler.Response.fail();
  }

  /** Returns the records that Streams must send for the letter. */
  private List<ProducerRecord<byte[], byte[]>> deadLetter(
      ErrorHandlerContext where, Exception failure) {
    SetContext context = requireNonNull(setup).context();
    // Every instance reads a global table. They all give its letter one id, so it is stored once.
    boolean global = where.taskId().partition() < 0;
    String place = "offset %d of %s-%d".formatted(where.offset(), where.topic(), where.partition());
    long time = global ? Math.min(where.timestamp(), context.now()) : context.now();
    String id =
        DeadLetterStore.idOf(
            time,
            (global ? UUID.nameUUIDFromBytes(place.getBytes(UTF_8)) : UUID.randomUUID())
                .toString());

    PipeSet set = context.set();
    Envelope envelope = Envelope.bare(where.sourceRawKey(), where.timestamp());
    StepOrigin origin =
        new StepOrigin(OriginKind.INPUT, "", envelope.hold(id, where.sourceRawValue()));
    String cause =
        "%s (at %s; this cannot be replayed, so write a corrected record)"
            .formatted(Failures.oneLine(failure), place);
    FailedStep letter =
        new FailedStep(
            id,
            time,
            set.pipeline(),
            set.name(),
            set.streams().get(0).back().name(),
            cause,
            Failures.trace(failure),
            1,
            false,
            DeadLetterStore.fits(origin) ? origin : DeadLetterStore.withoutRecord(origin));
    OutgoingRecord record = ControlRecords.newLetter(set.controlTopic(context.namespace()), letter);
    if (global) {
      requireNonNull(setup).sender().apply(record).join();
      return List.of();
    }
    return List.of(record.toProducerRecord());
  }
}
