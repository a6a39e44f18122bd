package dev.penstock.relay.internal.channel;

import java.util.Set;
import java.util.function.Predicate;

/** The channels that a reader asks for, by name and by pattern. Not thread-safe. */
public final class ChannelSelection {
  private final Set<ChannelName> channels;
  private final Set<Glob> patterns;
  private final Predicate<ChannelName> allowed;
  private final PatternIndex index = new PatternIndex();

  /** Selects what the names and patterns match, and {@code allowed} accepts. */
  public ChannelSelection(
      Set<ChannelName> channels, Set<Glob> patterns, Predicate<ChannelName> allowed) {
    this.channels = Set.copyOf(channels);
    this.patterns = Set.copyOf(patterns);
    this.allowed = allowed;
    patterns.forEach(index::add);
  }

  public Set<ChannelName> channels() {
    return channels;
  }

  public Set<Glob> patterns() {
    return patterns;
  }

  public boolean contains(ChannelName channel) {
    return (channels.contains(channel) || !index.matching(channel).isEmpty())
        && allowed.test(channel);
  }
}
