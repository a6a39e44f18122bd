package dev.penstock.relay.internal.channel;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the patterns that match a channel name without trying every pattern. Patterns are indexed
 * by their literal prefix. A pattern that starts with a wildcard has no prefix and is tried for
 * every name, so results are also cached. It is not thread-safe.
 */
public final class PatternIndex {
  private static final int MAX_CACHE_SIZE = 10_000;

  private final SetMultimap<ByteBuffer, Glob> byPrefix = LinkedHashMultimap.create();
  private final Multiset<Integer> prefixLengths = HashMultiset.create();
  private Map<ChannelName, List<Glob>> cache = new HashMap<>();
  private int cacheSize;

  public void add(Glob pattern) {
    byte[] prefix = pattern.prefix();
    if (byPrefix.put(ByteBuffer.wrap(prefix), pattern)) {
      prefixLengths.add(prefix.length);
      clearCache();
    }
  }

  public void remove(Glob pattern) {
    byte[] prefix = pattern.prefix();
    if (byPrefix.remove(ByteBuffer.wrap(prefix), pattern)) {
      prefixLengths.remove(prefix.length);
      clearCache();
    }
  }

  public List<Glob> matching(ChannelName channel) {
    if (byPrefix.isEmpty()) {
      return List.of();
    }
    List<Glob> matches = cache.get(channel);
    if (matches == null) {
      matches = search(channel);
      if (cacheSize > MAX_CACHE_SIZE) {
        clearCache();
      }
      cache.put(channel, matches);
      cacheSize += 1 + matches.size();
    }
    return matches;
  }

  private List<Glob> search(ChannelName channel) {
    List<Glob> matches = new ArrayList<>();
    for (int length : prefixLengths.elementSet()) {
      if (length <= channel.bytes().length) {
        for (Glob pattern : byPrefix.get(ByteBuffer.wrap(channel.bytes(), 0, length))) {
          if (pattern.matches(channel)) {
            matches.add(pattern);
          }
        }
      }
    }
    return List.copyOf(matches);
  }

  private void clearCache() {
    cache = new HashMap<>();
    cacheSize = 0;
  }
}
