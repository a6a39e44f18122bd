package dev.penstock.relay.internal.fanout;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.UnavailableException;
import dev.penstock.relay.internal.history.View;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.concurrent.Future;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is written to one connection, in order. Confined to its event loop.
 *
 * <p>It writes to the Netty channel, because Vert.x would copy a shared buffer for each connection.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final int SLICE_BYTES = 64 << 10;

  /** How long a reader may leave a slice of history, or its last bytes, untaken. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final ChannelHandlerContext wire;
  private final Executor readers;
  private boolean ended;

  // What was queued while history is being written; null at other times.
  private @Nullable List<ByteBuf> held;
  private long heldBytes;
  private long unflushedBytes;

  Outbox(ChannelHandlerContext wire, Executor readers) {
    this.wire = wire;
    this.readers = readers;
  }

  public boolean isOpen() {
    return !ended && wire.channel().isActive();
  }

  public boolean isStreaming() {
    return held != null;
  }

  /** Returns about how many bytes the peer has been offered and has not taken. */
  long waiting() {
    return heldBytes + Math.max(0, wire.channel().bytesBeforeWritable() - unflushedBytes);
  }

  /** Adds bytes, which it releases, after all that came before. */
  public void queue(ByteBuf bytes) {
    if (ended) {
      bytes.release();
    } else if (held != null) {
      held.add(bytes);
      heldBytes += bytes.readableBytes();
    } else {
      unflushedBytes += bytes.readableBytes();
      wire.write(bytes);
    }
  }

  public void queue(byte[] bytes) {
    queue(Unpooled.wrappedBuffer(bytes));
    if (unflushedBytes > SLICE_BYTES) {
      flush();
    }
  }

  public void flush() {
    unflushedBytes = 0;
    wire.flush();
  }

  public void send(byte[] bytes) {
    queue(bytes);
    flush();
  }

  /**
   * Writes what {@code pieces} reads from a view, on another thread and no faster than the peer
   * takes it. Whatever is queued meanwhile follows it. One call must end before the next begins.
   *
   * @param view retained for as long as it is needed
   * @param then run on the event loop afterwards, also if the connection has closed
   */
  public void stream(View view, Function<View, Iterator<byte[]>> pieces, Runnable then) {
    held = new ArrayList<>();
    new Transfer(view.retain(), pieces, then).next();
  }

  /** Sends these last bytes, unless history is half written, and closes the connection. */
  public void end(byte[] last) {
    if (held != null || ended) {
      abort();
      return;
    }
    ended = true;
    whenTaken(wire.writeAndFlush(Unpooled.wrappedBuffer(last)), this::abort);
  }

  /** Closes the connection, in a later turn of the loop, and drops what it has not been sent. */
  public void abort() {
    ended = true;
    wire.executor().execute(wire::close);
  }

  /** Runs {@code action} in the turn of the loop after the connection has closed. */
  public void onClose(Runnable action) {
    wire.channel().closeFuture().addListener(closed -> wire.executor().execute(action));
  }

  /** Runs {@code action} on the event loop after a delay, unless it is cancelled. */
  public Future<?> after(Duration delay, Runnable action) {
    return wire.executor().schedule(action, delay.toMillis(), MILLISECONDS);
  }

  /** As {@link #after}, over and over. */
  public Future<?> every(Duration period, Runnable action) {
    long millis = period.toMillis();
    return wire.executor().scheduleWithFixedDelay(action, millis, millis, MILLISECONDS);
  }

  public Executor loop() {
    return wire.executor();
  }

  @Override
  public String toString() {
    return String.valueOf(wire.channel().remoteAddress());
  }

  private void whenTaken(Future<?> write, Runnable then) {
    Future<?> deadline = after(PATIENCE, this::abort);
    write.addListener(
        done -> {
          deadline.cancel(false);
          if (!done.isSuccess()) {
            abort();
          }
          then.run();
        });
  }

  private record Slice(ByteBuf bytes, boolean last) {}

  /** Takes turns between a reader thread, which fills a slice, and the loop, which writes it. */
  private final class Transfer {
    private final View view;
    private final Function<View, Iterator<byte[]>> source;
    private final Runnable then;
    private @Nullable Iterator<byte[]> pieces;

    Transfer(View view, Function<View, Iterator<byte[]>> source, Runnable then) {
      this.view = view;
      this.source = source;
      this.then = then;
    }

    void next() {
      if (isOpen()) {
        CompletableFuture.supplyAsync(this::read, readers).whenCompleteAsync(this::write, loop());
      } else {
        loop().execute(this::finish);
      }
    }

    private Slice read() {
      if (pieces == null) {
        pieces = source.apply(view);
      }
      ByteArrayOutputStream slice = new ByteArrayOutputStream();
      while (slice.size() < SLICE_BYTES && pieces.hasNext()) {
        slice.writeBytes(pieces.next());
      }
      return new Slice(Unpooled.wrappedBuffer(slice.toByteArray()), !pieces.hasNext());
    }

    private void write(@Nullable Slice slice, @Nullable Throwable failure) {
      if (slice == null) {
        if (failure != null && !(failure.getCause() instanceof UnavailableException)) {
          LOG.error("Cannot read the history", failure);
        }
        abort();
        finish();
      } else {
        whenTaken(wire.writeAndFlush(slice.bytes()), slice.last() ? this::finish : this::next);
      }
    }

    private void finish() {
      view.release();
      List<ByteBuf> following = held == null ? List.of() : held;
      held = null;
      heldBytes = 0;
      following.forEach(Outbox.this::queue);
      flush();
      then.run();
    }
  }
}
