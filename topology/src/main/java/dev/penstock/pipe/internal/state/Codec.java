package dev.penstock.pipe.internal.state;

import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.Heartbeat;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.LetterOrder;
import dev.penstock.schemas.pipe.Lineage;
import dev.penstock.schemas.pipe.OpenMerge;
import dev.penstock.schemas.pipe.PendingCall;
import dev.penstock.schemas.pipe.ScheduleQuery;
import dev.penstock.schemas.pipe.ScheduleReply;
import dev.penstock.schemas.pipe.StepOrigin;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import dev.penstock.serdes.AvroSerdes;
import java.nio.ByteBuffer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** Writes and reads one of the library's own stored types. */
public final class Codec<T> {
  public static final Codec<Long> LONG = new Codec<>(Serdes.Long());
  public static final Codec<HeldRecord> HELD = avro(HeldRecord.class);
  public static final Codec<Lineage> LINEAGE = avro(Lineage.class);
  public static final Codec<PendingCall> CALL = avro(PendingCall.class);
  public static final Codec<OpenMerge> MERGE = avro(OpenMerge.class);
  public static final Codec<StepOrigin> ORIGIN = avro(StepOrigin.class);
  public static final Codec<FailedStep> LETTER = avro(FailedStep.class);
  public static final Codec<LetterOrder> ORDER = avro(LetterOrder.class);
  public static final Codec<JobEntry> JOB = avro(JobEntry.class);
  public static final Codec<Heartbeat> HEARTBEAT = avro(Heartbeat.class);
  public static final Codec<StoreQuery> QUERY = avro(StoreQuery.class);
  public static final Codec<StoreReply> REPLY = avro(StoreReply.class);

  public static final Codec<ScheduleQuery> SCHEDULE_QUERY = avro(ScheduleQuery.class);
  public static final Codec<ScheduleReply> SCHEDULE_REPLY = avro(ScheduleReply.class);

  private final Serde<T> serde;

  private Codec(Serde<T> serde) {
    this.serde = serde;
  }

  public byte[] write(T value) {
    return serde.serializer().serialize("", value);
  }

  public T read(byte[] bytes) {
    return serde.deserializer().deserialize("", bytes);
  }

  /** Returns the bytes of an Avro field. */
  public static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  public static byte @Nullable [] bytesOrNull(@Nullable ByteBuffer buffer) {
    return buffer == null ? null : bytes(buffer);
  }

  public static @Nullable ByteBuffer bufferOrNull(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  private static <T extends SpecificRecord> Codec<T> avro(Class<T> type) {
    return new Codec<>(AvroSerdes.of(type));
  }
}
