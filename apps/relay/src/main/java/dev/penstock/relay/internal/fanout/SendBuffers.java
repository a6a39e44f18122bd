package dev.penstock.relay.internal.fanout;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;

/** The memory, off the heap, in which messages wait for subscribers. Thread-safe. */
final class SendBuffers {
  /** A subscriber's limit while memory is short. */
  private static final int REDUCED_LIMIT = 256 << 10;

  /** However low the limit is, a subscriber that keeps up can be sent this much at once. */
  private static final int MAX_BATCH_BYTES = 32 << 20;

  // Unpooled, so that its count is of bytes that really wait.
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final int limit;
  private final long budget;

  /**
   * Lets {@code limit} bytes wait for each subscriber while fewer than {@code budget} do in all.
   */
  SendBuffers(int limit, long budget) {
    this.limit = limit;
    this.budget = budget;
  }

  ByteBuf allocate(long expectedBytes) {
    int most = Math.max(limit, MAX_BATCH_BYTES);
    return allocator.directBuffer((int) Math.min(expectedBytes, most), most);
  }

  /** Says whether one more buffer would leave the rest of the process too little. */
  boolean isExhausted() {
    return used() > budget + budget / 2;
  }

  /** Returns the bytes in use. Those that many subscribers wait for count once. */
  long used() {
    return allocator.metric().usedDirectMemory();
  }

  /** Says whether a subscriber with so many bytes waiting is too slow to keep. */
  boolean isOverLimit(long backlogBytes) {
    return backlogBytes > limit || (backlogBytes > REDUCED_LIMIT && used() > budget);
  }
}
