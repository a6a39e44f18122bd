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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.SerializationException;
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

  private static final String ON_PROCESSING = "processing.exception.handler";
  private static final String ON_DESERIALIZATION = "deserialization.exception.handler";

  private record Setup(
      SetContext context,
      Function<OutgoingRecord, CompletableFuture<Void>> sender,
      Map<String, Object> usersSettings) {}

  private @Nullable Setup setup;
  private @Nullable DeserializationExceptionHandler usersDeserializationHandler;
  private @Nullable ProcessingExceptionHandler usersProcessingHandler;

  /**
   * Adds the handler to a set's settings. A handler that the user has named still decides whether
   * the DSL code skips a record, and a record that it skips becomes a dead letter. It never decides
   * for the set's own pipes.
   *
   * @param sender writes outside any transaction, as the thread of a global table must
   */
  public static void install(
      Map<String, Object> settings,
      SetContext context,
      Function<OutgoingRecord, CompletableFuture<Void>> sender) {
    Object byOldName = settings.remove("default." + ON_DESERIALIZATION);
    settings.computeIfAbsent(ON_DESERIALIZATION, unused -> byOldName);
    settings.put(SETUP, new Setup(context, sender, new HashMap<>(settings)));
    settings.put(ON_DESERIALIZATION, StreamErrorHandler.class);
    settings.put(ON_PROCESSING, StreamErrorHandler.class);
  }

  @Override
  public void configure(Map<String, ?> settings) {
    setup = (Setup) requireNonNull(settings.get(SETUP));
    ConfigDef names =
        new ConfigDef()
            .define(ON_DESERIALIZATION, ConfigDef.Type.CLASS, null, ConfigDef.Importance.LOW, "")
            .define(ON_PROCESSING, ConfigDef.Type.CLASS, null, ConfigDef.Importance.LOW, "");
    AbstractConfig users = new AbstractConfig(names, setup.usersSettings(), false);
    usersDeserializationHandler =
        users.getConfiguredInstance(ON_DESERIALIZATION, DeserializationExceptionHandler.class);
    usersProcessingHandler =
        users.getConfiguredInstance(ON_PROCESSING, ProcessingExceptionHandler.class);
  }

  @Override
  public DeserializationExceptionHandler.Response handleError(
      ErrorHandlerContext where, ConsumerRecord<byte[], byte[]> record, Exception failure) {
    if (Failures.isOutage(failure)) {
      return DeserializationExceptionHandler.Response.fail();
    }
    DeserializationExceptionHandler.Response response =
        usersDeserializationHandler == null
            ? DeserializationExceptionHandler.Response.resume()
            : usersDeserializationHandler.handleError(where, record, failure);
    return response.result() == DeserializationExceptionHandler.Result.RESUME
        ? DeserializationExceptionHandler.Response.resume(
            withDeadLetter(response.deadLetterQueueRecords(), where, failure))
        : response;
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
    if (usersProcessingHandler == null
        && !Failures.involves(failure, SerializationException.class)) {
      return ProcessingExceptionHandler.Response.fail();
    }
    ProcessingExceptionHandler.Response response =
        usersProcessingHandler == null
            ? ProcessingExceptionHandler.Response.resume()
            : usersProcessingHandler.handleError(where, record, failure);
    return response.result() == ProcessingExceptionHandler.Result.RESUME
        ? ProcessingExceptionHandler.Response.resume(
            withDeadLetter(response.deadLetterQueueRecords(), where, failure))
        : response;
  }

  /** Returns the records that Streams must send: those of the user's handler, and the letter. */
  private List<ProducerRecord<byte[], byte[]>> withDeadLetter(
      List<ProducerRecord<byte[], byte[]>> users, ErrorHandlerContext where, Exception failure) {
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
      return users;
    }
    return Stream.concat(users.stream(), Stream.of(record.toProducerRecord())).toList();
  }
}
