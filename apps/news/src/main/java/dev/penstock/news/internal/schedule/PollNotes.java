package dev.penstock.news.internal.schedule;

import dev.penstock.schemas.news.PollNote;
import dev.penstock.serdes.AvroSerdes;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;

/** Writes and reads the note that one poll of a standing order leaves for the next. */
public final class PollNotes {
  private static final Serde<PollNote> SERDE = AvroSerdes.of(PollNote.class);

  private PollNotes() {}

  public static byte[] write(PollNote note) {
    return SERDE.serializer().serialize("", note);
  }

  /** Reads a note. Where there is none, it returns one that says nothing. */
  public static PollNote read(Optional<byte[]> note) {
    return note.map(bytes -> SERDE.deserializer().deserialize("", bytes))
        .orElseGet(() -> new PollNote(null, 0, false, null));
  }
}
