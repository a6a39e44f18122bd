package dev.penstock.pipe.internal.state;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A stored queue of timers, deadlines or other things that come due, earliest first. Each entry has
 * a due time and a <i>subject</i>, which is the key of the thing that is due.
 *
 * <p>Only the first entries are kept in memory. The store is read onwards from them, so that a scan
 * never has to skip the same removed entries twice.
 */
public final class DueQueue {
  private static final int LOADED_AT_ONCE = 256;
  private static final int MOST_ON_HEAP = 2048;
  private static final byte[] NOTHING = {};

  private final PrefixedStore store;
  private final TaskState state;

  /** Every stored key below {@link #unread}. */
  private final TreeSet<byte[]> head = new TreeSet<>(Arrays::compareUnsigned);

  /**
   * The key from which the store has not been read yet, or null once the whole queue is in {@link
   * #head}.
   */
  private byte @Nullable [] unread;

  DueQueue(PrefixedStore store, TaskState state) {
    this.store = store;
    this.state = state;
    this.unread = store.prefix();
  }

  public void add(StepWrites writes, long due, byte[] subject) {
    byte[] key = key(due, subject);
    writes.put(store, key, NOTHING);
    writes.then(
        () -> {
          if (unread == null || Arrays.compareUnsigned(key, unread) < 0) {
            head.add(key);
            if (head.size() > MOST_ON_HEAP) {
              unread = head.pollLast();
            }
          }
        });
  }

  public void remove(StepWrites writes, long due, byte[] subject) {
    byte[] key = key(due, subject);
    writes.remove(store, key);
    writes.then(() -> head.remove(key));
  }

  /** Returns when the first entry is due, or {@link Long#MAX_VALUE} if there is none. */
  public long firstDue() {
    if (head.isEmpty() && unread != null) {
      state.scan(
          store.prefix(), unread, (key, value) -> head.add(key) && head.size() < LOADED_AT_ONCE);
      unread = head.size() < LOADED_AT_ONCE ? null : PrefixedStore.after(head.last());
    }
    return head.isEmpty()
        ? Long.MAX_VALUE
        : ByteBuffer.wrap(head.first()).getLong(store.prefix().length);
  }

  /** Returns the subject of the entry whose time {@link #firstDue} just gave. */
  public byte[] firstSubject() {
    byte[] key = head.first();
    return Arrays.copyOfRange(key, store.prefix().length + Long.BYTES, key.length);
  }

  private byte[] key(long due, byte[] subject) {
    return ByteBuffer.allocate(store.prefix().length + Long.BYTES + subject.length)
        .put(store.prefix())
        .putLong(Math.max(0, due))
        .put(subject)
        .array();
  }
}
