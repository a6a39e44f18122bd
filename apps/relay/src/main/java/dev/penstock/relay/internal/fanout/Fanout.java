package dev.penstock.relay.internal.fanout;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.penstock.relay.internal.history.View;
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
  private final Capacity capacity;
  private final MeterRegistry meters;
  private final FrameMemory memory;
  private final Map<Protocol, Traffic> traffic;
  private final Census census = new Census();
  private final AtomicInteger connections = new AtomicInteger();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final Executor readers = newReaders();

  // Guarded by this, so that a new hub gets exactly the batches that follow its first view.
  private final Map<EventExecutor, Hub> hubs = new HashMap<>();
  private @Nullable View latest;

  public Fanout(Capacity capacity, MeterRegistry meters) {
    this.capacity = capacity;
    this.meters = meters;
    // By default a JVM may have as much direct memory as heap.
    this.memory = new FrameMemory(capacity.bufferBytes(), Runtime.getRuntime().maxMemory() / 2);
    this.traffic = Maps.toMap(EnumSet.allOf(Protocol.class), each -> Traffic.of(each, meters));
    Gauge.builder("penstock.relay.buffered.bytes", memory::used)
        .description("Messages waiting for subscribers, counted once however many wait")
        .register(meters);
  }

  /** Says whether it has had its first view. Nothing can connect or be read before that. */
  public boolean isOpen() {
    return opened.isDone();
  }

  public CompletionStage<Void> whenOpen() {
    return opened;
  }

  /**
   * Hands new messages to every subscriber, and takes ownership of the view that ends with them.
   *
   * @return completes once each event loop has done so
   */
  public CompletableFuture<Void> deliver(List<Run> runs, View view) {
    CompletableFuture<?>[] handed;
    synchronized (this) {
      if (latest != null) {
        latest.release();
      }
      latest = view;
      handed =
          hubs.values().stream()
              .map(hub -> hub.post(runs, view.retain()))
              .toArray(CompletableFuture<?>[]::new);
    }
    opened.complete(null);
    return CompletableFuture.allOf(handed).whenComplete((done, e) -> runs.forEach(Run::release));
  }

  /** Takes on a connection until it closes, unless the relay is full. Called on its event loop. */
  public Optional<Subscriber> admit(ChannelHandlerContext wire, Protocol protocol) {
    Traffic counts = traffic(protocol);
    if (connections.incrementAndGet() > capacity.connections()) {
      connections.decrementAndGet();
      counts.refusals().increment();
      return Optional.empty();
    }
    counts.connections().incrementAndGet();
    Outbox outbox = new Outbox(wire, readers);
    outbox.onClose(
        () -> {
          connections.decrementAndGet();
          counts.connections().decrementAndGet();
        });
    return Optional.of(new Subscriber(hub(wire.executor()), outbox, counts, memory));
  }

  /** Returns a way to write history to a connection that subscribes to nothing. */
  public Outbox outbox(ChannelHandlerContext wire) {
    return new Outbox(wire, readers);
  }

  /** Returns the newest view, which the caller releases. */
  public synchronized View view() {
    return Objects.requireNonNull(latest, "The relay is not open").retain();
  }

  /** Returns the threads on which views are read. */
  public Executor readers() {
    return readers;
  }

  public Capacity capacity() {
    return capacity;
  }

  public Census census() {
    return census;
  }

  public MeterRegistry meters() {
    return meters;
  }

  @Override
  public synchronized void close() {
    hubs.values().forEach(Hub::close);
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

  private synchronized Hub hub(EventExecutor loop) {
    return hubs.computeIfAbsent(loop, key -> new Hub(loop, view(), census));
  }

  private Traffic traffic(Protocol protocol) {
    return Objects.requireNonNull(traffic.get(protocol));
  }
}
