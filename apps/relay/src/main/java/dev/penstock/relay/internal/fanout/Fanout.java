package dev.penstock.relay.internal.fanout;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.history.HistorySnapshot;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.concurrent.EventExecutor;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Where new messages meet the connections of a relay. Thread-safe. */
public final class Fanout implements AutoCloseable {
  private final ConnectionLimits limits;
  private final MeterRegistry meters;
  private final SendBuffers buffers;
  private final Map<Protocol, ProtocolMeters> byProtocol;
  private final SubscriberCounts counts = new SubscriberCounts();
  private final AtomicInteger connections = new AtomicInteger();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final Executor readers = newReaders();

  // Guarded by this, so that a new hub gets exactly the batches that follow its first view.
  private final Map<EventExecutor, LoopFanout> loopFanouts = new HashMap<>();
  private @Nullable HistorySnapshot latest;

  public Fanout(ConnectionLimits limits, MeterRegistry meters) {
    this.limits = limits;
    this.meters = meters;
    // By default a JVM may have as much direct memory as heap.
    this.buffers = new SendBuffers(limits.bufferBytes(), Runtime.getRuntime().maxMemory() / 2);
    this.byProtocol =
        Maps.toMap(EnumSet.allOf(Protocol.class), each -> ProtocolMeters.of(each, meters));
    Gauge.builder("penstock.relay.buffered.bytes", buffers::used)
        .description("Messages waiting for subscribers, counted once however many wait")
        .register(meters);
  }

  /** Says whether it has had its first view. Nothing can connect or be read before that. */
  public boolean isOpen() {
    return opened.isDone();
  }

  /** Throws a {@link Problem} that asks the client to try again, unless the relay is open. */
  public void checkOpen() {
    if (!isOpen()) {
      throw Problem.unavailable("The relay is still reading its history from Kafka.");
    }
  }

  public CompletionStage<Void> whenOpen() {
    return opened;
  }

  /**
   * Hands new messages to every subscriber, and takes ownership of the view that ends with them.
   *
   * @return completes once each event loop has done so
   */
  public CompletableFuture<Void> deliver(List<ChannelBatch> batches, HistorySnapshot snapshot) {
    CompletableFuture<?>[] deliveries;
    synchronized (this) {
      if (latest != null) {
        latest.release();
      }
      latest = snapshot;
      deliveries =
          loopFanouts.values().stream()
              .map(loopFanout -> loopFanout.post(batches, snapshot.retain()))
              .toArray(CompletableFuture<?>[]::new);
    }
    opened.complete(null);
    return CompletableFuture.allOf(deliveries)
        .whenComplete((done, e) -> batches.forEach(ChannelBatch::release));
  }

  /** Takes on a connection until it closes, unless the relay is full. Called on its event loop. */
  public Optional<Subscriber> admit(ChannelHandlerContext context, Protocol protocol) {
    ProtocolMeters protocolMeters = Objects.requireNonNull(byProtocol.get(protocol));
    if (connections.incrementAndGet() > limits.connections()) {
      connections.decrementAndGet();
      protocolMeters.refusals().increment();
      return Optional.empty();
    }
    protocolMeters.connections().incrementAndGet();
    ConnectionWriter writer = writer(context);
    writer.onClose(
        () -> {
          connections.decrementAndGet();
          protocolMeters.connections().decrementAndGet();
        });
    return Optional.of(
        new Subscriber(loopFanout(context.executor()), writer, protocolMeters, buffers));
  }

  /** Returns a way to write history to a connection that subscribes to nothing. */
  public ConnectionWriter writer(ChannelHandlerContext context) {
    return new ConnectionWriter(context, readers);
  }

  /** Returns the newest view, which the caller releases. */
  public synchronized HistorySnapshot snapshot() {
    return Objects.requireNonNull(latest, "The relay is not open").retain();
  }

  /** Returns the threads on which views are read. */
  public Executor readers() {
    return readers;
  }

  public ConnectionLimits limits() {
    return limits;
  }

  public SubscriberCounts counts() {
    return counts;
  }

  public MeterRegistry meters() {
    return meters;
  }

  @Override
  public synchronized void close() {
    loopFanouts.values().forEach(LoopFanout::close);
  }

  /** The threads end when idle, so a request that overlaps the close is never rejected. */
  private static Executor newReaders() {
    int threads = Math.max(2, Runtime.getRuntime().availableProcessors());
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("relay-reader-%d").build());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private synchronized LoopFanout loopFanout(EventExecutor loop) {
    return loopFanouts.computeIfAbsent(loop, key -> new LoopFanout(loop, snapshot(), counts));
  }
}
