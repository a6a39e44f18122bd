package dev.penstock.pipe.internal.state;

import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The entries of one partition of a set, in the order of their keys. */
@FunctionalInterface
public interface SortedEntries {
  /**
   * Visits the entries with a prefix, from the key {@code first} on, until the visitor returns
   * false.
   */
  void scan(byte[] prefix, byte[] first, BiPredicate<byte[], byte[]> visitor);

  /** Entries that can also be changed. */
  interface Writable extends SortedEntries {
    byte @Nullable [] get(Bytes key);

    /** Stores a value. A null value removes the entry. */
    void put(Bytes key, byte @Nullable [] value);
  }
}
