package dev.penstock.bench.relay;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One publisher that pipelines as fast as it may, and its subscribers, all on one thread. Every
 * delivery's number is checked, and every publish must be acknowledged.
 */
final class Burst implements AutoCloseable {
  private static final String CHANNEL = "bench";
  private static final int MESSAGE_BYTES = 512;
  private static final String PAYLOAD = "x".repeat(MESSAGE_BYTES);
  private static final byte[] PUBLISH = Wire.array("PUBLISH", CHANNEL, PAYLOAD).getBytes(US_ASCII);
  private static final int FRAME_BYTES = Wire.array("message", CHANNEL, PAYLOAD).length();

  /** A message starts with its number. Counted back from the end of a command or a delivery. */
  private static final int NUMBER_FROM_END = MESSAGE_BYTES + 2;

  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

  /**
   * A load.
   *
   * @param window how many messages the publisher may be ahead of the mean subscriber
   */
  record Shape(int subscribers, int idlePatterns, int window) {}

  private final Shape shape;
  private final Selector selector = Selector.open();
  private final List<SocketChannel> sockets = new ArrayList<>();
  private final SocketChannel publisher;
  private final SelectionKey publishing;
  private final ByteBuffer in = ByteBuffer.allocateDirect(256 << 10);
  private final ByteBuffer out = ByteBuffer.allocateDirect(64 << 10).limit(0);
  private long published;
  private long acknowledged;
  private long bytesDelivered;

  /** How far one subscriber has read. */
  private static final class Progress {
    long bytes;
  }

  Burst(int port, Shape shape) throws IOException {
    this.shape = shape;
    SocketChannel idle = connect(port);
    for (int i = 1; i <= shape.idlePatterns(); i++) {
      subscribe(idle, "psubscribe", "other." + i + ".*", i);
    }
    for (int i = 0; i < shape.subscribers(); i++) {
      SocketChannel subscriber = connect(port);
      subscribe(subscriber, "subscribe", CHANNEL, 1);
      subscriber.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Progress());
    }
    publisher = connect(port);
    publishing = publisher.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  /** Publishes for a time, waits until all is delivered, and returns the publishes per second. */
  double run(Duration time) throws IOException {
    long before = published;
    Stopwatch clock = Stopwatch.createStarted();
    while (clock.elapsed().compareTo(time) < 0) {
      turn(delivered() + shape.window());
    }
    while (delivered() < published || acknowledged < published) {
      turn(published);
    }
    return (published - before) * 1e9 / clock.elapsed().toNanos();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (SocketChannel socket : sockets) {
      socket.close();
    }
  }

  private long delivered() {
    return bytesDelivered / FRAME_BYTES / shape.subscribers();
  }

  private void turn(long allowed) throws IOException {
    if (!out.hasRemaining()) {
      for (out.clear(); published < allowed && out.remaining() >= PUBLISH.length; published++) {
        out.put(PUBLISH).putLong(out.position() - NUMBER_FROM_END, published);
      }
      out.flip();
    }
    publisher.write(out);
    boolean more = out.hasRemaining() || published < allowed;
    publishing.interestOps(SelectionKey.OP_READ | (more ? SelectionKey.OP_WRITE : 0));
    if (selector.select(LONGEST_STALL.toMillis()) == 0) {
      throw new IllegalStateException("Only " + delivered() + " of " + published + " arrived");
    }
    for (SelectionKey key : selector.selectedKeys()) {
      if (key.isReadable()) {
        read(key);
      }
    }
    selector.selectedKeys().clear();
  }

  private void read(SelectionKey key) throws IOException {
    int length = ((SocketChannel) key.channel()).read(in.clear());
    if (length < 0) {
      throw new IllegalStateException("The server closed a connection");
    }
    if (key.attachment() instanceof Progress progress) {
      check(progress.bytes, length);
      progress.bytes += length;
      bytesDelivered += length;
      return;
    }
    for (int at = 0; at < length; at++) {
      if (in.get(at) == '-') {
        throw new IllegalStateException("Refused: " + US_ASCII.decode(in.flip().position(at)));
      }
      acknowledged += in.get(at) == '\n' ? 1 : 0;
    }
  }

  /** Deliveries are all as long as one another, so it is known where each one's number lies. */
  private void check(long start, int length) {
    for (long number = start / FRAME_BYTES; number * FRAME_BYTES < start + length; number++) {
      int at = (int) ((number + 1) * FRAME_BYTES - NUMBER_FROM_END - start);
      for (int i = Math.max(0, -at); i < Long.BYTES && at + i < length; i++) {
        if (in.get(at + i) != (byte) (number >>> (Byte.SIZE * (Long.BYTES - 1 - i)))) {
          throw new IllegalStateException("Message " + number + " is lost or out of order");
        }
      }
    }
  }

  private SocketChannel connect(int port) throws IOException {
    SocketChannel socket = Wire.connect(port);
    sockets.add(socket);
    return socket;
  }

  private static void subscribe(SocketChannel socket, String verb, String name, int count)
      throws IOException {
    Wire.expect(
        socket, Wire.array(verb, name), "*3\r\n" + Wire.bulks(verb, name) + ":" + count + "\r\n");
  }
}
