package dev.penstock.relay.internal.channel;

import java.util.Arrays;
import java.util.List;

/**
 * A set of channels, given as a list of globs. A token has one scope for reading and one for
 * publishing.
 *
 * @param everything whether one glob is {@code *}, in which case no name needs to be matched
 */
public record Scope(List<Glob> globs, boolean everything) {
  public static Scope of(List<String> globs) {
    return new Scope(globs.stream().map(Glob::of).toList(), globs.contains("*"));
  }

  public boolean isEmpty() {
    return globs.isEmpty();
  }

  public boolean contains(ChannelName channel) {
    return everything || globs.stream().anyMatch(glob -> glob.matches(channel));
  }

  /**
   * Says whether the pattern might match a channel in this scope. Only literal prefixes are
   * compared, so false is certain and true is not.
   */
  public boolean mayOverlap(Glob pattern) {
    byte[] wanted = pattern.prefix();
    return globs.stream()
        .map(Glob::prefix)
        .anyMatch(
            allowed -> {
              int shared = Math.min(wanted.length, allowed.length);
              return Arrays.equals(wanted, 0, shared, allowed, 0, shared);
            });
  }
}
