package dev.penstock.relay.internal.history;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Stamp;
import java.util.ArrayDeque;
import java.util.Deque;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * What one batch does to one channel. A message that the same batch pushes out again never reaches
 * the disk, so a burst costs no more than the channel keeps.
 */
final class ChannelEdit {
  private final RocksDB db;
  private final WriteBatch batch;
  private final ChannelName channel;
  private final Deque<Message> added = new ArrayDeque<>();

  // The channel holds first to last: what is on disk, followed by `added`.
  private long first = 1;
  private long last;

  ChannelEdit(RocksDB db, WriteBatch batch, ChannelName channel) throws RocksDBException {
    this.db = db;
    this.batch = batch;
    this.channel = channel;
    byte[] key = Rows.channelKey(channel.bytes());
    byte[] value = db.get(key);
    if (value != null) {
      Held held = Rows.channel(key, value);
      first = held.first();
      last = held.last();
    }
  }

  void apply(Change change) throws RocksDBException {
    if (change instanceof Change.Added next) {
      long seq = next.message().stamp().seq();
      if (seq != last + 1) {
        // Compaction took what lay between, so all that is older has been pushed out too.
        dropBefore(last + 1);
        first = seq;
      }
      added.add(next.message());
      last = seq;
      dropBefore(next.oldest());
    } else {
      dropBefore(last + 1);
    }
  }

  void finish() throws RocksDBException {
    for (Message message : added) {
      Stamp stamp = message.stamp();
      batch.put(Rows.messageKey(channel, stamp.seq()), Rows.messageValue(message));
      batch.put(Rows.laneKey(stamp.lane(), stamp.position()), Rows.laneValue(stamp));
    }
    byte[] key = Rows.channelKey(channel.bytes());
    if (added.isEmpty()) {
      batch.delete(key);
    } else {
      batch.put(key, Rows.channelValue(new Held(first, added.getLast().stamp())));
    }
  }

  private void dropBefore(long seq) throws RocksDBException {
    for (; first < seq; first++) {
      if (first > last - added.size()) {
        added.removeFirst();
      } else {
        byte[] key = Rows.messageKey(channel, first);
        byte[] start = new byte[Rows.STAMP_BYTES];
        db.get(key, start);
        Stamp stamp = Rows.stamp(channel, start);
        batch.delete(key);
        batch.delete(Rows.laneKey(stamp.lane(), stamp.position()));
      }
    }
  }
}
