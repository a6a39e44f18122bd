package dev.penstock.news.internal.stories;

import dev.penstock.pipe.StateMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** An in-memory replacement for a store, used when stories are matched offline. */
class MemoryMap<T> implements StateMap<T> {
  private final NavigableMap<String, T> entries = new TreeMap<>();

  @Override
  public Optional<T> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  @Override
  public void put(String key, T value) {
    entries.put(key, value);
  }

  @Override
  public void remove(String key) {
    entries.remove(key);
  }

  @Override
  public List<Map.Entry<String, T>> scanFrom(String prefix, String first, int limit) {
    return entries.tailMap(first).entrySet().stream()
        .takeWhile(entry -> entry.getKey().startsWith(prefix))
        .limit(limit)
        .toList();
  }
}
