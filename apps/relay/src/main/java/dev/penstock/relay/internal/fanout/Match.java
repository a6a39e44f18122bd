package dev.penstock.relay.internal.fanout;

import dev.penstock.relay.internal.channel.Glob;
import java.util.List;

/**
 * Says which of a subscriber's subscriptions match a channel. Redis sends one copy of a message for
 * each.
 *
 * @param named whether it subscribed to the channel by name
 * @param patterns those of its patterns that match the channel
 */
public record Match(boolean named, List<Glob> patterns) {
  static final Match BY_NAME = new Match(true, List.of());
}
