package dev.penstock.relay.internal.fanout;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.PatternIndex;
import dev.penstock.relay.internal.history.HistorySnapshot;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Delivers new messages to the subscribers of one Netty event loop. Its methods run on that loop
 * unless they say otherwise.
 *
 * <p>Its snapshot always ends with the last message that it has delivered. A subscriber that
 * subscribes and takes the snapshot in the same task of the loop therefore gets each message
 * exactly once: either from the snapshot or live.
 */
final class LoopFanout {
  private final EventExecutor loop;
  private final SubscriberCounts counts;
  private final Set<Subscriber> subscribers = new HashSet<>();
  private final SetMultimap<ChannelName, Subscriber> byChannel = LinkedHashMultimap.create();
  private final SetMultimap<Glob, Subscriber> byPattern = LinkedHashMultimap.create();
  private final PatternIndex patterns = new PatternIndex();
  private final SetMultimap<ChannelName, Runnable> channelWatchers = LinkedHashMultimap.create();
  private final Set<Runnable> snapshotWatchers = new LinkedHashSet<>();
  private HistorySnapshot snapshot;

  LoopFanout(EventExecutor loop, HistorySnapshot snapshot, SubscriberCounts counts) {
    this.loop = loop;
    this.snapshot = snapshot;
    this.counts = counts;
  }

  /** Returns the current snapshot. A caller that needs it after the current task must retain it. */
  HistorySnapshot snapshot() {
    return snapshot;
  }

  /** Runs {@code watcher} after each new snapshot. Running the result stops that. */
  Runnable watch(Runnable watcher) {
    snapshotWatchers.add(watcher);
    return () -> snapshotWatchers.remove(watcher);
  }

  /**
   * Runs {@code watcher} after each snapshot that adds a message to one of the channels. Running
   * the result stops that.
   */
  Runnable watch(Collection<ChannelName> channels, Runnable watcher) {
    channels.forEach(channel -> channelWatchers.put(channel, watcher));
    return () -> channels.forEach(channel -> channelWatchers.remove(channel, watcher));
  }

  /** Schedules a delivery on the loop, and will release the snapshot. Any thread may call it. */
  CompletableFuture<Void> post(List<ChannelBatch> batches, HistorySnapshot next) {
    return CompletableFuture.runAsync(() -> deliver(batches, next), loop);
  }

  /** Closes every connection of the loop. Any thread may call it. */
  void close() {
    loop.execute(() -> List.copyOf(subscribers).forEach(each -> each.writer().abort()));
  }

  void join(Subscriber subscriber) {
    subscribers.add(subscriber);
  }

  void leave(Subscriber subscriber) {
    subscribers.remove(subscriber);
  }

  void add(ChannelName channel, Subscriber subscriber) {
    byChannel.put(channel, subscriber);
    counts.channels().add(channel);
  }

  void remove(ChannelName channel, Subscriber subscriber) {
    byChannel.remove(channel, subscriber);
    counts.channels().remove(channel);
  }

  void add(Glob pattern, Subscriber subscriber) {
    byPattern.put(pattern, subscriber);
    patterns.add(pattern);
    counts.patterns().add(pattern);
  }

  void remove(Glob pattern, Subscriber subscriber) {
    byPattern.remove(pattern, subscriber);
    if (!byPattern.containsKey(pattern)) {
      patterns.remove(pattern);
    }
    counts.patterns().remove(pattern);
  }

  private void deliver(List<ChannelBatch> batches, HistorySnapshot next) {
    snapshot.release();
    snapshot = next;
    List<Subscriber> written = new ArrayList<>();
    Set<Runnable> watchers = new LinkedHashSet<>(snapshotWatchers);
    for (ChannelBatch batch : batches) {
      deliver(batch, written);
      watchers.addAll(channelWatchers.get(batch.channel()));
    }
    written.forEach(Subscriber::flush);
    watchers.forEach(Runnable::run);
  }

  private void deliver(ChannelBatch batch, List<Subscriber> written) {
    Map<Subscriber, List<Glob>> matched = new LinkedHashMap<>();
    for (Glob pattern : patterns.matching(batch.channel())) {
      for (Subscriber subscriber : byPattern.get(pattern)) {
        matched.computeIfAbsent(subscriber, key -> new ArrayList<>(1)).add(pattern);
      }
    }
    int receivers = 0;
    for (Subscriber subscriber : byChannel.get(batch.channel())) {
      List<Glob> also = matched.remove(subscriber);
      Match match = also == null ? Match.BY_NAME : new Match(true, also);
      receivers += subscriber.receive(batch, match, written);
    }
    for (Map.Entry<Subscriber, List<Glob>> each : matched.entrySet()) {
      receivers += each.getKey().receive(batch, new Match(false, each.getValue()), written);
    }
    batch.addReceivers(receivers);
  }
}
