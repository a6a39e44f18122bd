package dev.penstock.relay.internal.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads commands from a stream of bytes, one when asked.
 *
 * <p>Netty's decoder is not used: it cannot refuse one command for its size and go on with the
 * next, and takes neither quotes nor a bare line feed in an inline command.
 */
final class RequestParser {
  private static final int LONGEST_LINE = 64 << 10;
  private static final long LONGEST_IN_REDIS = 512 << 20;
  private static final int BYTES_PER_WORD = 16;

  /** A command may be this many times as long as its longest word may. */
  private static final int LONGEST_WORDS = 4;

  private List<byte[]> words = new ArrayList<>();
  private long wordsLeft;
  private long size;
  private boolean discarding;

  // The word being read, and how much of it and its line end is still to come.
  private byte[] word = new byte[0];
  private long bytesLeft;

  /**
   * Consumes what it can, and returns the next command once it is whole or known to be too large.
   *
   * @throws Refusal if the stream makes no sense, and the connection must end
   */
  @Nullable Request next(ByteBuf in, int longestWord) {
    while (in.isReadable()) {
      if (bytesLeft > 0) {
        readWord(in);
        if (bytesLeft == 0 && --wordsLeft == 0 && !discarding) {
          word = new byte[0];
          Request whole = new Request(words);
          words = new ArrayList<>();
          return whole;
        }
        continue;
      }
      String line = line(in);
      if (line == null) {
        break;
      }
      Request request = wordsLeft > 0 ? beginWord(line, longestWord) : beginCommand(line);
      if (request != null) {
        return request;
      }
    }
    return null;
  }

  private @Nullable Request beginCommand(String line) {
    if (!line.startsWith("*")) {
      List<byte[]> inline = InlineCommands.split(line);
      return inline.isEmpty() ? null : new Request(inline);
    }
    Long count = Longs.tryParse(line.substring(1));
    if (count == null || count > Integer.MAX_VALUE) {
      throw protocolError("invalid multibulk length");
    }
    wordsLeft = Math.max(0, count);
    size = 0;
    discarding = false;
    return null;
  }

  private @Nullable Request beginWord(String line, int longestWord) {
    if (!line.startsWith("$")) {
      throw protocolError("expected '$', got '" + (line + " ").charAt(0) + "'");
    }
    Long length = Longs.tryParse(line.substring(1));
    if (length == null || length < 0 || length > LONGEST_IN_REDIS) {
      throw protocolError("invalid bulk length");
    }
    bytesLeft = length + 2;
    size += length + BYTES_PER_WORD;
    if (discarding) {
      return null;
    }
    long longestCommand = (long) LONGEST_WORDS * longestWord;
    if (length > longestWord || size > longestCommand) {
      discarding = true;
      words = new ArrayList<>();
      word = new byte[0];
      String refusal =
          length > longestWord
              ? "ERR a message or argument has at most " + longestWord + " bytes"
              : "ERR a command has at most " + longestCommand + " bytes";
      return new Request(List.of(), Optional.of(new RespError(refusal)));
    }
    word = new byte[length.intValue()];
    words.add(word);
    return null;
  }

  private void readWord(ByteBuf in) {
    int available = (int) Math.min(bytesLeft, in.readableBytes());
    if (!discarding && bytesLeft > 2) {
      int missing = (int) bytesLeft - 2;
      in.getBytes(in.readerIndex(), word, word.length - missing, Math.min(available, missing));
    }
    in.skipBytes(available);
    bytesLeft -= available;
  }

  private static @Nullable String line(ByteBuf in) {
    int length = in.bytesBefore(Math.min(in.readableBytes(), LONGEST_LINE), (byte) '\n');
    if (length < 0) {
      if (in.readableBytes() >= LONGEST_LINE) {
        throw protocolError("too big inline request");
      }
      return null;
    }
    boolean carriageReturn = length > 0 && in.getByte(in.readerIndex() + length - 1) == '\r';
    String line = in.toString(in.readerIndex(), carriageReturn ? length - 1 : length, ISO_8859_1);
    in.skipBytes(length + 1);
    return line;
  }

  static RespError protocolError(String what) {
    return new RespError("ERR Protocol error: " + what);
  }
}
