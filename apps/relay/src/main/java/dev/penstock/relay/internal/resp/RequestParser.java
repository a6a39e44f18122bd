package dev.penstock.relay.internal.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parses Redis commands from a connection's bytes, one command for each call.
 *
 * <p>Netty's Redis decoder is not used. It cannot refuse one oversized command and go on with the
 * next, and it accepts neither quotes nor a bare line feed in an inline command.
 */
final class RequestParser {
  private static final int LONGEST_LINE = 64 << 10;
  private static final long LONGEST_IN_REDIS = 512 << 20;
  private static final int BYTES_PER_WORD = 16;

  /** The size limit of a whole command is this multiple of the size limit of one word. */
  private static final int LONGEST_WORDS = 4;

  private List<byte[]> words = new ArrayList<>();
  private long wordsLeft;
  private long size;
  private boolean discarding;

  // These hold the word that is being read, and how many of its bytes, including the line end, have
  // not arrived yet.
  private byte[] word = new byte[0];
  private long bytesLeft;

  /**
   * Reads from the buffer, and returns the next command once it is complete or known to be too
   * large. Returns null if more bytes are needed.
   *
   * @throws RespError if the bytes are not valid RESP, after which the connection must be closed
   */
  @Nullable Request next(ByteBuf in, int longestWord) {
    while (in.isReadable()) {
      if (bytesLeft > 0) {
        readWord(in);
        if (bytesLeft == 0 && --wordsLeft == 0 && !discarding) {
          word = new byte[0];
          Request whole = new Request(words, Optional.empty());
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
      return inline.isEmpty() ? null : new Request(inline, Optional.empty());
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
