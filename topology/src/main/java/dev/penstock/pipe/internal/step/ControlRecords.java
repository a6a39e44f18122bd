package dev.penstock.pipe.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.LetterOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Makes control records, which are meant for a set itself and not for its pipes: job notices,
 * orders to replay or discard dead letters, and new dead letters. They travel on the set's control
 * topic, where a header tells them from ordinary input.
 */
public final class ControlRecords {
  public static final String HEADER = "penstock.control";
  public static final String JOB = "job";
  public static final String LETTERS = "letters";
  public static final String NEW_LETTER = "new-letter";

  /** Marks a tombstone that a flow passes on through an exchange, where others are skipped. */
  public static final Header TOMBSTONE = Envelope.Field.text(HEADER, "tombstone");

  private ControlRecords() {}

  public static OutgoingRecord jobNotice(String topic, String job, JobEntry entry, long now) {
    return message(
        topic, OutgoingRecord.BY_KEY, JOB, job.getBytes(UTF_8), Codec.JOB.write(entry), now);
  }

  public static OutgoingRecord letterOrder(
      String topic, int partition, LetterOrder order, long now) {
    return message(topic, partition, LETTERS, null, Codec.ORDER.write(order), now);
  }

  /** Carries a dead letter from outside the set's pipes to one of its partitions. */
  public static OutgoingRecord newLetter(String topic, FailedStep letter) {
    return message(
        topic,
        OutgoingRecord.BY_KEY,
        NEW_LETTER,
        letter.getId().getBytes(UTF_8),
        Codec.LETTER.write(letter),
        letter.getTime());
  }

  /** Returns what a record of a control topic is about, or null if it is ordinary input. */
  public static @Nullable String subject(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    return header == null || isMarkedTombstone(headers) ? null : new String(header.value(), UTF_8);
  }

  public static boolean isMarkedTombstone(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    return header != null && Arrays.equals(header.value(), TOMBSTONE.value());
  }

  private static OutgoingRecord message(
      String topic, int partition, String subject, byte @Nullable [] key, byte[] value, long now) {
    return new OutgoingRecord(
        topic, partition, key, value, now, List.of(Envelope.Field.text(HEADER, subject)));
  }
}
