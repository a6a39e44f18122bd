package dev.penstock.relay.internal.fanout;

import com.google.common.base.Suppliers;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.MessageContent;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Consecutive new messages of one channel. The batch is encoded once for each {@link Encoding} in
 * use, and all subscribers with that encoding are sent the same buffer. It is thread-safe.
 */
public final class ChannelBatch {
  /** An estimate of the bytes that a protocol adds to each message, used to size the buffer. */
  private static final int FRAMING_BYTES = 192;

  /** The batch in one encoding, and the number of deliveries that those bytes hold. */
  record Encoded(ByteBuf bytes, int deliveries) {}

  private final Cursor before;
  private final List<Message> messages;
  private final Supplier<List<MessageContent>> contents;
  private final Map<Encoding, Optional<Encoded>> byEncoding = new ConcurrentHashMap<>(2);
  private final AtomicInteger receivers = new AtomicInteger();

  private ChannelBatch(Cursor before, List<Message> messages) {
    this.before = before;
    this.messages = messages;
    this.contents =
        Suppliers.memoize(
            () -> messages.stream().map(each -> new MessageContent(each.data())).toList());
  }

  /** Splits messages into batches. The cursor {@code from} lies just before the first message. */
  public static List<ChannelBatch> split(Cursor from, List<Message> messages) {
    List<ChannelBatch> batches = new ArrayList<>();
    Cursor cursor = from;
    for (int start = 0, end = 0; start < messages.size(); start = end) {
      ChannelName channel = messages.get(start).stamp().channel();
      while (end < messages.size() && messages.get(end).stamp().channel().equals(channel)) {
        end++;
      }
      batches.add(new ChannelBatch(cursor, messages.subList(start, end)));
      cursor = cursor.past(messages.get(end - 1).stamp());
    }
    return batches;
  }

  public ChannelName channel() {
    return messages.get(0).stamp().channel();
  }

  /** Returns the cursor that lies just before this batch's first message. */
  public Cursor before() {
    return before;
  }

  public List<Message> messages() {
    return messages;
  }

  /** Returns the content of each message. */
  public List<MessageContent> contents() {
    return contents.get();
  }

  /** Returns how many times this relay has delivered each message. */
  public int receivers() {
    return receivers.get();
  }

  void addReceivers(int count) {
    receivers.addAndGet(count);
  }

  /**
   * Returns the batch in this encoding, or nothing if there is no memory for it. The batch owns the
   * buffer, so a caller must retain it.
   */
  Optional<Encoded> encoded(Encoding encoding, SendBuffers buffers) {
    Optional<Encoded> known = byEncoding.get(encoding);
    return known != null
        ? known
        : byEncoding.computeIfAbsent(encoding, key -> encode(key, buffers));
  }

  void release() {
    byEncoding.values().forEach(frames -> frames.ifPresent(each -> each.bytes().release()));
  }

  private Optional<Encoded> encode(Encoding encoding, SendBuffers buffers) {
    if (buffers.isExhausted()) {
      return Optional.empty();
    }
    long expected = (long) messages.size() * (FRAMING_BYTES + channel().bytes().length);
    for (Message message : messages) {
      expected += message.data().length;
    }
    ByteBuf out = buffers.allocate(expected);
    try {
      int deliveries = encoding.write(this, out);
      if (out.writerIndex() < out.capacity() / 2) {
        // A slow subscriber keeps the whole buffer alive, so the unused part is given back.
        out.capacity(out.writerIndex());
      }
      return Optional.of(new Encoded(out.retain(), deliveries));
    } catch (IndexOutOfBoundsException overCapacity) {
      return Optional.empty();
    } finally {
      out.release();
    }
  }
}
