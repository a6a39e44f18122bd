package dev.penstock.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A Redis connection that shows replies as they are, one character for each byte. */
final class RespClient implements AutoCloseable {
  private final Socket socket;
  private final InputStream in;

  RespClient(int port) {
    this(new Socket(), port);
  }

  RespClient(Socket unconnected, int port) {
    socket = unconnected;
    try {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      socket.setSoTimeout((int) TestRelay.PATIENCE.toMillis());
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream(), 1024);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String array(String... words) {
    StringBuilder text = new StringBuilder("*" + words.length + "\r\n");
    for (String word : words) {
      text.append("$" + word.length() + "\r\n").append(word).append("\r\n");
    }
    return text.toString();
  }

  String call(String... words) {
    send(words);
    return read();
  }

  void send(String... words) {
    write(array(words));
  }

  void write(String bytes) {
    try {
      socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the next whole value. */
  String read() {
    try {
      String head = line();
      StringBuilder value = new StringBuilder(head);
      char type = head.charAt(0);
      int count = "$=*>%".indexOf(type) < 0 ? -1 : Integer.parseInt(head.substring(1).strip());
      if (count >= 0 && (type == '$' || type == '=')) {
        return head + new String(in.readNBytes(count + 2), ISO_8859_1);
      }
      for (int left = type == '%' ? 2 * count : count; left > 0; left--) {
        value.append(read());
      }
      return value.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = 0; next != '\n'; line.append((char) next)) {
      next = in.read();
      if (next < 0) {
        throw new EOFException("Closed after: " + line);
      }
    }
    return line.toString();
  }

  /** Returns all that comes until the server closes the connection. */
  String readToEnd() throws IOException {
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  void endOutput() throws IOException {
    socket.shutdownOutput();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
