package dev.penstock.relay.internal.fanout;

import dev.penstock.relay.internal.channel.Glob;
import java.util.List;

/** Why a subscriber gets a channel's messages: it named the channel, or has these patterns. */
public record Match(boolean named, List<Glob> patterns) {
  static final Match BY_NAME = new Match(true, List.of());
}
