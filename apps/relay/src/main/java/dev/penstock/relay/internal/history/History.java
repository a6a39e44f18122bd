package dev.penstock.relay.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.ImmutableLongArray;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Lanes;
import dev.penstock.relay.internal.channel.Stamp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A copy on local disk of what the channel topics keep. One thread writes it, and any thread reads
 * it through a {@link View}. Messages are stored atomically with the offsets that they came from,
 * so a crash loses only work that is then done again.
 */
public final class History implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(History.class);

  private final Disk disk;
  private final ToIntFunction<ChannelName> shown;
  private Progress progress; // Owned by the writing thread.

  private History(Disk disk, ToIntFunction<ChannelName> shown, Progress progress) {
    this.disk = disk;
    this.shown = shown;
    this.progress = progress;
  }

  /**
   * Opens the history in {@code folder}, or starts an empty one if that is damaged, belongs to
   * other lanes, or is not {@code usable}.
   *
   * @param shown the most messages of a channel that a view shows, however many are stored
   */
  public static History open(
      Path folder, Lanes lanes, Predicate<Progress> usable, ToIntFunction<ChannelName> shown)
      throws IOException {
    byte[] signature = (Rows.FORMAT + " " + lanes.signature()).getBytes(UTF_8);
    if (Files.exists(folder)) {
      Disk disk = null;
      try {
        disk = Disk.open(folder);
        if (disk.use(db -> Arrays.equals(signature, db.get(Rows.signatureKey())))) {
          Progress progress = disk.use(db -> Rows.progress(db.get(Rows.progressKey())));
          if (usable.test(progress)) {
            return new History(disk, shown, progress);
          }
        }
      } catch (IOException | UncheckedIOException e) {
        LOG.warn("Rebuilding the channel history from Kafka, because: {}", e.getMessage());
      }
      if (disk != null) {
        disk.close();
      }
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return create(Disk.open(folder), signature, Progress.none(lanes.count()), shown);
  }

  private static History create(
      Disk disk, byte[] signature, Progress none, ToIntFunction<ChannelName> shown) {
    return disk.use(
        db -> {
          db.put(Rows.progressKey(), Rows.progressValue(none));
          db.put(Rows.signatureKey(), signature);
          return new History(disk, shown, none);
        });
  }

  public Progress progress() {
    return progress;
  }

  /** Returns the history as it is now, which the caller releases. For the writing thread. */
  public View view() {
    return new View(disk, progress, shown);
  }

  /** Stores {@code changes}, which are all that the lanes have before {@code offsets}. */
  public void apply(List<Change> changes, ImmutableLongArray offsets, long now) {
    Progress next = advanced(changes, offsets, now);
    progress = disk.use(db -> write(db, changes, next));
  }

  private Progress advanced(List<Change> changes, ImmutableLongArray offsets, long now) {
    long[] head = new long[offsets.length()];
    Arrays.setAll(head, progress.head()::at);
    Cursor expired = progress.expired();
    for (Change change : changes) {
      if (change instanceof Change.Added added) {
        Stamp stamp = added.message().stamp();
        head[stamp.lane()] = stamp.position();
      } else if (change instanceof Change.Expired gone) {
        head[gone.lane()] = gone.head();
        expired = expired.with(gone.lane(), gone.expired());
      }
    }
    return new Progress(offsets, Cursor.of(head), expired, now);
  }

  private static Progress write(RocksDB db, List<Change> changes, Progress next)
      throws RocksDBException {
    try (WriteBatch batch = new WriteBatch();
        WriteOptions options = new WriteOptions()) {
      Map<ChannelName, ChannelEdit> edits = new HashMap<>();
      for (Change change : changes) {
        ChannelEdit edit = edits.get(change.channel());
        if (edit == null) {
          edit = new ChannelEdit(db, batch, change.channel());
          edits.put(change.channel(), edit);
        }
        edit.apply(change);
      }
      for (ChannelEdit edit : edits.values()) {
        edit.finish();
      }
      batch.put(Rows.progressKey(), Rows.progressValue(next));
      db.write(options, batch);
      return next;
    }
  }

  /** Makes the next {@link #open} start afresh. */
  public void discard() {
    disk.use(
        db -> {
          db.delete(Rows.signatureKey());
          return db;
        });
  }

  @Override
  public void close() {
    disk.close();
  }
}
