package dev.penstock.relay.internal.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Iterator;

/**
 * Writes values in RESP2 or RESP3. To write an array, a map or a push, call its method with the
 * size and then write the elements.
 */
final class Reply {
  private static final int LINE_END = '\r' << 8 | '\n';

  private final int protocol;
  private final ByteBuf out;

  Reply(int protocol) {
    this(protocol, Unpooled.buffer(64));
  }

  Reply(int protocol, ByteBuf out) {
    this.protocol = protocol;
    this.out = out;
  }

  Reply status(String text) {
    return line('+', text);
  }

  /**
   * Writes an error. Line breaks in the text become spaces, because one would end the error early.
   */
  Reply error(String text) {
    return line('-', text.replace('\r', ' ').replace('\n', ' '));
  }

  Reply integer(long value) {
    return line(':', value);
  }

  Reply bulk(byte[] bytes) {
    line('$', bytes.length);
    out.writeBytes(bytes).writeShort(LINE_END);
    return this;
  }

  Reply bulk(String text) {
    return bulk(text.getBytes(UTF_8));
  }

  /** Writes ASCII text that a terminal client shows as it is. */
  Reply verbatim(String text) {
    if (protocol == 2) {
      return bulk(text);
    }
    String typed = "txt:" + text;
    return line('=', typed.length() + "\r\n" + typed);
  }

  Reply nullBulk() {
    return protocol == 2 ? line('$', -1) : line('_', "");
  }

  Reply nullArray() {
    return protocol == 2 ? line('*', -1) : line('_', "");
  }

  Reply array(long elements) {
    return line('*', elements);
  }

  Reply map(int pairs) {
    return protocol == 2 ? array(2L * pairs) : line('%', pairs);
  }

  Reply push(int elements) {
    return line(protocol == 2 ? '*' : '>', elements);
  }

  byte[] bytes() {
    return ByteBufUtil.getBytes(out);
  }

  /** Returns the reply in the form that a read of the history produces. */
  Iterator<byte[]> asPieces() {
    return Iterators.singletonIterator(bytes());
  }

  private Reply line(char type, long number) {
    return line(type, Long.toString(number));
  }

  private Reply line(char type, String text) {
    out.writeByte(type).writeCharSequence(text, UTF_8);
    out.writeShort(LINE_END);
    return this;
  }
}
