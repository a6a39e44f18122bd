package dev.penstock.relay.internal.history;

import com.google.common.primitives.ImmutableLongArray;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Stamp;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The layout of the history on disk. Numbers are big-endian, so keys sort by them.
 *
 * <pre>
 * c name              -> stamp, first     a channel, with its newest message's stamp
 * m length name seq   -> stamp, data      a message
 * l lane position     -> stamp, name      the same messages in the order of their lane
 * p                   -> progress
 * s                   -> the signature of this layout and of the lanes
 * </pre>
 */
final class Rows {
  /** Changing the layout changes this, and every relay then rebuilds its history from Kafka. */
  static final String FORMAT = "1";

  static final int STAMP_BYTES = 4 * Long.BYTES + Integer.BYTES;

  private Rows() {}

  static byte[] signatureKey() {
    return new byte[] {'s'};
  }

  static byte[] progressKey() {
    return new byte[] {'p'};
  }

  static byte[] channelKey(byte[] name) {
    return ByteBuffer.allocate(1 + name.length).put((byte) 'c').put(name).array();
  }

  static byte[] messageKey(ChannelName channel, long seq) {
    byte[] name = channel.bytes();
    ByteBuffer key = ByteBuffer.allocate(1 + Integer.BYTES + name.length + Long.BYTES);
    return key.put((byte) 'm').putInt(name.length).put(name).putLong(seq).array();
  }

  static byte[] lanePrefix(int lane) {
    return ByteBuffer.allocate(1 + Integer.BYTES).put((byte) 'l').putInt(lane).array();
  }

  static byte[] laneKey(int lane, long position) {
    byte[] prefix = lanePrefix(lane);
    return ByteBuffer.allocate(prefix.length + Long.BYTES).put(prefix).putLong(position).array();
  }

  static byte[] channelValue(Held held) {
    return stamped(held.newest(), Long.BYTES).putLong(held.first()).array();
  }

  static Held channel(byte[] key, byte[] value) {
    ChannelName name = ChannelName.of(Arrays.copyOfRange(key, 1, key.length));
    return new Held(ByteBuffer.wrap(value).getLong(STAMP_BYTES), stamp(name, value));
  }

  static byte[] messageValue(Message message) {
    return stamped(message.stamp(), message.data().length).put(message.data()).array();
  }

  static Message message(ChannelName channel, byte[] value) {
    return new Message(stamp(channel, value), afterStamp(value));
  }

  static byte[] laneValue(Stamp stamp) {
    byte[] name = stamp.channel().bytes();
    return stamped(stamp, name.length).put(name).array();
  }

  static Stamp laneEntry(byte[] value) {
    return stamp(ChannelName.of(afterStamp(value)), value);
  }

  static Stamp stamp(ChannelName channel, byte[] value) {
    ByteBuffer in = ByteBuffer.wrap(value);
    return new Stamp(channel, in.getLong(), in.getLong(), in.getInt(), in.getLong(), in.getLong());
  }

  static byte[] progressValue(Progress progress) {
    int lanes = progress.head().lanes();
    ByteBuffer out = ByteBuffer.allocate(Long.BYTES * (1 + 3 * lanes)).putLong(progress.time());
    for (int lane = 0; lane < lanes; lane++) {
      out.putLong(progress.offsets().get(lane));
      out.putLong(progress.head().at(lane));
      out.putLong(progress.expired().at(lane));
    }
    return out.array();
  }

  static Progress progress(byte[] value) {
    ByteBuffer in = ByteBuffer.wrap(value);
    long time = in.getLong();
    int lanes = in.remaining() / (3 * Long.BYTES);
    long[] offsets = new long[lanes];
    long[] head = new long[lanes];
    long[] expired = new long[lanes];
    for (int lane = 0; lane < lanes; lane++) {
      offsets[lane] = in.getLong();
      head[lane] = in.getLong();
      expired[lane] = in.getLong();
    }
    return new Progress(
        ImmutableLongArray.copyOf(offsets), Cursor.of(head), Cursor.of(expired), time);
  }

  private static ByteBuffer stamped(Stamp stamp, int moreBytes) {
    return ByteBuffer.allocate(STAMP_BYTES + moreBytes)
        .putLong(stamp.seq())
        .putLong(stamp.time())
        .putInt(stamp.lane())
        .putLong(stamp.position())
        .putLong(stamp.previous());
  }

  private static byte[] afterStamp(byte[] value) {
    return Arrays.copyOfRange(value, STAMP_BYTES, value.length);
  }
}
