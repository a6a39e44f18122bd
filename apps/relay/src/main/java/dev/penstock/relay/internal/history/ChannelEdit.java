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
 * Collects the changes that one RocksDB write makes to one channel. A message that is added and
 * trimmed within the same write never reaches the disk, so a burst writes no more messages than the
 * channel keeps.
 */
final class ChannelEdit {
  private final RocksDB db;
  private final WriteBatch batch;
  private final ChannelName channel;
  private final Deque<Message> added = new ArrayDeque<>();

  // The channel holds every seq from first to last. The newest are in `added`, and the rest are on
  // disk.
  private long first = 1;
  private long last;

  ChannelEdit(RocksDB db, WriteBatch batch, ChannelName channel) throws RocksDBException {
    this.db = db;
    this.batch = batch;
    this.channel = channel;
    byte[] key = HistoryLayout.channelKey(channel.bytes());
    byte[] value = db.get(key);
    if (value != null) {
      StoredRange stored = HistoryLayout.channel(key, value);
      first = stored.first();
      last = stored.last();
    }
  }

  void apply(HistoryChange change) throws RocksDBException {
    if (change instanceof HistoryChange.Added next) {
      long seq = next.message().stamp().seq();
      if (seq != last + 1) {
        // The skipped messages were trimmed and then compacted away in Kafka. Trimming goes oldest
        // first, so every message before them has been trimmed too.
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
      batch.put(
          HistoryLayout.messageKey(channel, stamp.seq()), HistoryLayout.messageValue(message));
      batch.put(
          HistoryLayout.positionKey(stamp.partition(), stamp.position()),
          HistoryLayout.positionValue(stamp));
    }
    byte[] key = HistoryLayout.channelKey(channel.bytes());
    if (added.isEmpty()) {
      batch.delete(key);
    } else {
      batch.put(key, HistoryLayout.channelValue(new StoredRange(first, added.getLast().stamp())));
    }
  }

  private void dropBefore(long seq) throws RocksDBException {
    for (; first < seq; first++) {
      if (first > last - added.size()) {
        added.removeFirst();
      } else {
        byte[] key = HistoryLayout.messageKey(channel, first);
        byte[] start = new byte[HistoryLayout.STAMP_BYTES];
        db.get(key, start);
        Stamp stamp = HistoryLayout.stamp(channel, start);
        batch.delete(key);
        batch.delete(HistoryLayout.positionKey(stamp.partition(), stamp.position()));
      }
    }
  }
}
