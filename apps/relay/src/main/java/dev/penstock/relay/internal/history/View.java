package dev.penstock.relay.internal.history;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Stamp;
import io.netty.util.AbstractReferenceCounted;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/**
 * The history at one moment. It never changes, and any thread that holds a reference may read it.
 * Reads block on the disk; its iterators are lazy and need no closing.
 */
public final class View extends AbstractReferenceCounted {
  private static final int ROWS_PER_SEEK = 128;

  private final Disk disk;
  private final Progress progress;
  private final ToIntFunction<ChannelName> shown;
  private final Snapshot snapshot;
  private final ReadOptions options;

  View(Disk disk, Progress progress, ToIntFunction<ChannelName> shown) {
    this.disk = disk;
    this.progress = progress;
    this.shown = shown;
    this.snapshot = disk.snapshot();
    this.options = new ReadOptions().setSnapshot(snapshot);
  }

  /** Returns the cursor of a reader that has everything in this view. Does not block. */
  public Cursor head() {
    return progress.head();
  }

  public Optional<Held> channel(ChannelName name) {
    byte[] key = Rows.channelKey(name.bytes());
    return disk.use(db -> Optional.ofNullable(db.get(options, key))).map(value -> held(key, value));
  }

  /** Returns the channels that match {@code pattern} and follow {@code after}, in name order. */
  public Iterator<Held> channels(Glob pattern, @Nullable ChannelName after) {
    byte[] prefix = Rows.channelKey(pattern.prefix());
    byte[] from = after == null ? prefix : successor(Rows.channelKey(after.bytes()));
    return Iterators.filter(
        new Scan<>(prefix, Arrays.compareUnsigned(from, prefix) > 0 ? from : prefix, this::held),
        held -> pattern.matches(held.channel()));
  }

  /** Returns a message that this view holds. */
  public Message message(ChannelName channel, long seq) {
    return disk.use(db -> Rows.message(channel, db.get(options, Rows.messageKey(channel, seq))));
  }

  /** Returns the stamp of a message that this view holds, without copying its data. */
  Stamp stamp(ChannelName channel, long seq) {
    byte[] start = new byte[Rows.STAMP_BYTES];
    disk.use(db -> db.get(options, Rows.messageKey(channel, seq), start));
    return Rows.stamp(channel, start);
  }

  /** Returns what is held of a lane past {@code position}, in order. */
  Iterator<Stamp> laneAfter(int lane, long position) {
    return new Scan<>(
        Rows.lanePrefix(lane),
        Rows.laneKey(lane, position + 1),
        (key, value) -> Rows.laneEntry(value));
  }

  boolean holds(int lane, long position) {
    return disk.use(db -> db.get(options, Rows.laneKey(lane, position)) != null);
  }

  /** Returns the highest position in each lane that went with an expired channel. */
  Cursor expired() {
    return progress.expired();
  }

  @Override
  public View retain() {
    super.retain();
    return this;
  }

  @Override
  public View touch(Object hint) {
    return this;
  }

  @Override
  protected void deallocate() {
    options.close();
    disk.release(snapshot);
  }

  private Held held(byte[] key, byte[] value) {
    Held stored = Rows.channel(key, value);
    return stored.from(stored.last() - shown.applyAsInt(stored.channel()) + 1);
  }

  private static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Returns the least key that is above all that start with {@code prefix}. */
  private static byte[] endOf(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == (byte) 0xff) {
      length--;
    }
    byte[] end = Arrays.copyOf(prefix, length);
    end[length - 1]++;
    return end;
  }

  /** Reads rows a few at a time, so that no native iterator outlives a call. */
  private final class Scan<T> extends AbstractIterator<T> {
    private final byte[] end;
    private final BiFunction<byte[], byte[], T> decode;
    private final Deque<T> rows = new ArrayDeque<>();
    private byte[] from;
    private boolean more = true;

    Scan(byte[] prefix, byte[] from, BiFunction<byte[], byte[], T> decode) {
      this.end = endOf(prefix);
      this.from = from;
      this.decode = decode;
    }

    @Override
    protected @Nullable T computeNext() {
      if (rows.isEmpty() && more) {
        more = disk.use(this::fill);
      }
      return rows.isEmpty() ? endOfData() : rows.remove();
    }

    private boolean fill(RocksDB db) throws RocksDBException {
      try (Slice bound = new Slice(end);
          ReadOptions bounded = new ReadOptions(options).setIterateUpperBound(bound);
          RocksIterator row = db.newIterator(bounded)) {
        for (row.seek(from); row.isValid() && rows.size() < ROWS_PER_SEEK; row.next()) {
          byte[] key = row.key();
          rows.add(decode.apply(key, row.value()));
          from = successor(key);
        }
        row.status();
        return row.isValid();
      }
    }
  }
}
