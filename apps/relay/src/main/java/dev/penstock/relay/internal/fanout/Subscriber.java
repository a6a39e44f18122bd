package dev.penstock.relay.internal.fanout;

import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.ChannelSelection;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Scope;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's channels and patterns. Confined to its event loop. */
public final class Subscriber {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);

  private final LoopFanout loopFanout;
  private final ConnectionWriter writer;
  private final ProtocolMeters meters;
  private final SendBuffers buffers;
  private final Set<ChannelName> channels = new LinkedHashSet<>();
  private final Set<Glob> patterns = new LinkedHashSet<>();
  private Scope scope = Scope.of(List.of());
  private Function<Match, Encoding> encodings = match -> (batch, out) -> 0;
  private int unflushed;

  Subscriber(
      LoopFanout loopFanout, ConnectionWriter writer, ProtocolMeters meters, SendBuffers buffers) {
    this.loopFanout = loopFanout;
    this.writer = writer;
    this.meters = meters;
    this.buffers = buffers;
    loopFanout.join(this);
    writer.onClose(
        () -> {
          clear();
          loopFanout.leave(this);
        });
  }

  public LoopFanout loopFanout() {
    return loopFanout;
  }

  public ConnectionWriter writer() {
    return writer;
  }

  /** Sets the channels that may reach it, whatever it has subscribed to. At first, none may. */
  public void allow(Scope allowed) {
    scope = allowed;
  }

  public void encodeWith(Function<Match, Encoding> chooser) {
    encodings = chooser;
  }

  public Set<ChannelName> channels() {
    return Collections.unmodifiableSet(channels);
  }

  public Set<Glob> patterns() {
    return Collections.unmodifiableSet(patterns);
  }

  /** Returns the number of its channels and patterns. */
  public int count() {
    return channels.size() + patterns.size();
  }

  /** Returns what {@link #count} would be with these added. */
  public int countWith(Set<ChannelName> moreChannels, Set<Glob> morePatterns) {
    return count()
        + Sets.difference(moreChannels, channels).size()
        + Sets.difference(morePatterns, patterns).size();
  }

  /** Returns a copy of what it receives now. */
  public ChannelSelection selection() {
    return new ChannelSelection(channels, patterns, scope::contains);
  }

  public void add(ChannelName channel) {
    if (writer.isOpen() && channels.add(channel)) {
      loopFanout.add(channel, this);
    }
  }

  public void add(Glob pattern) {
    if (writer.isOpen() && patterns.add(pattern)) {
      loopFanout.add(pattern, this);
    }
  }

  public void remove(ChannelName channel) {
    if (channels.remove(channel)) {
      loopFanout.remove(channel, this);
    }
  }

  public void remove(Glob pattern) {
    if (patterns.remove(pattern)) {
      loopFanout.remove(pattern, this);
    }
  }

  public void clear() {
    List.copyOf(channels).forEach(this::remove);
    List.copyOf(patterns).forEach(this::remove);
  }

  /** Says whether so much waits for it that nothing more should be asked of the relay for now. */
  public boolean isBehind() {
    return buffers.isOverLimit(2 * writer.backlogBytes());
  }

  /** Sends bytes that are for it alone, or cuts it off if it has stopped reading. */
  public void send(byte[] bytes) {
    if (buffers.isOverLimit(writer.backlogBytes())) {
      cutOff();
    } else {
      writer.send(bytes);
    }
  }

  /**
   * Queues a run, and adds itself to {@code written} if it now needs a {@link #flush}.
   *
   * @return how many times it got each message
   */
  int receive(ChannelBatch batch, Match match, List<Subscriber> written) {
    if (!writer.isOpen() || !scope.contains(batch.channel())) {
      return 0;
    }
    Optional<ChannelBatch.Encoded> encoded = batch.frames(encodings.apply(match), buffers);
    if (encoded.isEmpty() || buffers.isOverLimit(writer.backlogBytes())) {
      cutOff();
      return 0;
    }
    int deliveries = encoded.get().deliveries();
    if (deliveries > 0) {
      writer.queue(encoded.get().bytes().retainedDuplicate());
      if (unflushed == 0) {
        written.add(this);
      }
      unflushed += deliveries;
    }
    return IntMath.divide(deliveries, batch.messages().size(), RoundingMode.CEILING);
  }

  void flush() {
    meters.deliveries().increment(unflushed);
    unflushed = 0;
    writer.flush();
  }

  private void cutOff() {
    if (writer.isOpen()) {
      LOG.info(
          "Cut off a subscriber that was {} KiB behind: {}", writer.backlogBytes() >> 10, writer);
      meters.cutOffs().increment();
      writer.abort();
    }
  }
}
