package dev.penstock.relay.internal.channel;

import java.util.Set;
import java.util.function.Predicate;

/** The channels that a subscriber asks for, by name and by pattern. It is not thread-safe. */
public record ChannelSelection(
    Set<ChannelName> channels,
    Set<Glob> patterns,
    PatternIndex index,
    Predicate<ChannelName> allowed) {
  /** Selects the channels that are named or match a pattern, and that {@code allowed} accepts. */
  public ChannelSelection(
      Set<ChannelName> channels, Set<Glob> patterns, Predicate<ChannelName> allowed) {
    this(Set.copyOf(channels), Set.copyOf(patterns), new PatternIndex(), allowed);
    patterns.forEach(index::add);
  }

  public boolean contains(ChannelName channel) {
    return (channels.contains(channel) || !index.matching(channel).isEmpty())
        && allowed.test(channel);
  }
}
