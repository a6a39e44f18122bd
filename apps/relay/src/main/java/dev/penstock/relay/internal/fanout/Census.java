package dev.penstock.relay.internal.fanout;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;

/** How many subscribers each channel and pattern has on this relay. Thread-safe. */
public record Census(Multiset<ChannelName> channels, Multiset<Glob> patterns) {
  Census() {
    this(ConcurrentHashMultiset.create(), ConcurrentHashMultiset.create());
  }
}
