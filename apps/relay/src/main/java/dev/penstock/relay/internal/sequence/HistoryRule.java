package dev.penstock.relay.internal.sequence;

import dev.penstock.node.Setting;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import java.util.Optional;

/**
 * One value of {@code --history}. It sets the history size of the channels that match a glob, or of
 * all channels if it has no glob.
 */
public record HistoryRule(Optional<Glob> channels, int messages) {
  /** Reads {@code N} or {@code GLOB=N}. */
  public static HistoryRule parse(String text) {
    int equals = text.lastIndexOf('=');
    if (equals == 0) {
      throw new IllegalArgumentException("'" + text + "' has no glob before the =");
    }
    return new HistoryRule(
        equals < 0 ? Optional.empty() : Optional.of(Glob.of(text.substring(0, equals).strip())),
        Setting.between(1, RelayLimits.HISTORY).apply(text.substring(equals + 1).strip()));
  }
}
