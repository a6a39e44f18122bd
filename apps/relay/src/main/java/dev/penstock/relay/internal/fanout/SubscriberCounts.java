package dev.penstock.relay.internal.fanout;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;

/**
 * Counts this relay's subscribers for each channel and pattern, so that Redis's {@code PUBSUB} can
 * be answered. It is thread-safe.
 */
public record SubscriberCounts(Multiset<ChannelName> channels, Multiset<Glob> patterns) {
  SubscriberCounts() {
    this(ConcurrentHashMultiset.create(), ConcurrentHashMultiset.create());
  }
}
