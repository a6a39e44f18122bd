package dev.penstock.relay.internal.fanout;

import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Scope;
import dev.penstock.relay.internal.channel.Selection;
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

  private final Hub hub;
  private final Outbox outbox;
  private final Traffic traffic;
  private final FrameMemory memory;
  private final Set<ChannelName> channels = new LinkedHashSet<>();
  private final Set<Glob> patterns = new LinkedHashSet<>();
  private Scope scope = Scope.of(List.of());
  private Function<Match, Encoding> encodings = match -> (run, out) -> 0;
  private int unflushed;

  Subscriber(Hub hub, Outbox outbox, Traffic traffic, FrameMemory memory) {
    this.hub = hub;
    this.outbox = outbox;
    this.traffic = traffic;
    this.memory = memory;
    hub.join(this);
    outbox.onClose(
        () -> {
          clear();
          hub.leave(this);
        });
  }

  public Hub hub() {
    return hub;
  }

  public Outbox outbox() {
    return outbox;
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
  public Selection selection() {
    return new Selection(channels, patterns, scope::contains);
  }

  public void add(ChannelName channel) {
    if (outbox.isOpen() && channels.add(channel)) {
      hub.add(channel, this);
    }
  }

  public void add(Glob pattern) {
    if (outbox.isOpen() && patterns.add(pattern)) {
      hub.add(pattern, this);
    }
  }

  public void remove(ChannelName channel) {
    if (channels.remove(channel)) {
      hub.remove(channel, this);
    }
  }

  public void remove(Glob pattern) {
    if (patterns.remove(pattern)) {
      hub.remove(pattern, this);
    }
  }

  public void clear() {
    List.copyOf(channels).forEach(this::remove);
    List.copyOf(patterns).forEach(this::remove);
  }

  /** Says whether so much waits for it that nothing more should be asked of the relay for now. */
  public boolean isBehind() {
    return memory.isTooMuch(2 * outbox.waiting());
  }

  /** Sends bytes that are for it alone, or cuts it off if it has stopped reading. */
  public void send(byte[] bytes) {
    if (memory.isTooMuch(outbox.waiting())) {
      cutOff();
    } else {
      outbox.send(bytes);
    }
  }

  /**
   * Queues a run, and adds itself to {@code written} if it now needs a {@link #flush}.
   *
   * @return how many times it got each message
   */
  int receive(Run run, Match match, List<Subscriber> written) {
    if (!outbox.isOpen() || !scope.contains(run.channel())) {
      return 0;
    }
    Optional<Run.Frames> frames = run.frames(encodings.apply(match), memory);
    if (frames.isEmpty() || memory.isTooMuch(outbox.waiting())) {
      cutOff();
      return 0;
    }
    int deliveries = frames.get().deliveries();
    if (deliveries > 0) {
      outbox.queue(frames.get().bytes().retainedDuplicate());
      if (unflushed == 0) {
        written.add(this);
      }
      unflushed += deliveries;
    }
    return IntMath.divide(deliveries, run.messages().size(), RoundingMode.CEILING);
  }

  void flush() {
    traffic.deliveries().increment(unflushed);
    unflushed = 0;
    outbox.flush();
  }

  private void cutOff() {
    if (outbox.isOpen()) {
      LOG.info("Cut off a subscriber that was {} KiB behind: {}", outbox.waiting() >> 10, outbox);
      traffic.cutOffs().increment();
      outbox.abort();
    }
  }
}
