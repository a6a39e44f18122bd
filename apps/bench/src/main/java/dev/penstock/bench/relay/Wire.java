package dev.penstock.bench.relay;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** As much of a Redis client as a benchmark needs. Its calls block. */
final class Wire {
  private Wire() {}

  static SocketChannel connect(int port) throws IOException {
    return SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
        .setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  static String array(String... words) {
    return "*" + words.length + "\r\n" + bulks(words);
  }

  static String bulks(String... words) {
    StringBuilder text = new StringBuilder();
    for (String word : words) {
      text.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
    }
    return text.toString();
  }

  /** Sends commands, and fails unless exactly these replies come. */
  static void expect(SocketChannel socket, String commands, String replies) throws IOException {
    socket.socket().setSoTimeout(60_000);
    socket.write(ByteBuffer.wrap(commands.getBytes(US_ASCII)));
    String got =
        new String(socket.socket().getInputStream().readNBytes(replies.length()), US_ASCII);
    if (!got.equals(replies)) {
      throw new IllegalStateException(
          "Unexpected replies: " + got.lines().distinct().limit(5).toList());
    }
  }
}
