package dev.penstock.relay.internal.fanout;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;

/**
 * Allocates the off-heap buffers in which messages wait for subscribers, and decides when a
 * subscriber is too far behind. It is thread-safe.
 */
final class SendBuffers {
  /** While the total is over budget, only this many bytes may wait for one subscriber. */
  private static final int REDUCED_LIMIT = 256 << 10;

  /**
   * One batch may be this large even if the limit is lower, so that a burst does not cut off a
   * subscriber that keeps up.
   */
  private static final int MAX_BATCH_BYTES = 32 << 20;

  // The allocator is unpooled so that its metric counts only bytes that are really waiting.
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final int limit;
  private final long budget;

  /**
   * Sets the limits.
   *
   * @param limit the most bytes that may wait for one subscriber
   * @param budget the total above which {@link #REDUCED_LIMIT} applies as well
   */
  SendBuffers(int limit, long budget) {
    this.limit = limit;
    this.budget = budget;
  }

  ByteBuf allocate(long expectedBytes) {
    int most = Math.max(limit, MAX_BATCH_BYTES);
    return allocator.directBuffer((int) Math.min(expectedBytes, most), most);
  }

  /** Says whether so much is in use that another buffer could starve the rest of the process. */
  boolean isExhausted() {
    return used() > budget + budget / 2;
  }

  /** Returns the bytes in use. A buffer that many subscribers share is counted once. */
  long used() {
    return allocator.metric().usedDirectMemory();
  }

  /** Says whether a subscriber with this backlog must be cut off. */
  boolean isOverLimit(long backlogBytes) {
    return backlogBytes > limit || (backlogBytes > REDUCED_LIMIT && used() > budget);
  }
}
