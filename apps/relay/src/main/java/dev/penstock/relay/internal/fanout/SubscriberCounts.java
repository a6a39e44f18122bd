package dev.penstock.relay.internal.fanout;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;

/** How many subscribers each channel and pattern has on this relay. Thread-safe. */
public record SubscriberCounts(Multiset<ChannelName> channels, Multiset<Glob> patterns) {
  SubscriberCounts() {
    this(ConcurrentHashMultiset.create(), ConcurrentHashMultiset.create());
  }
}
