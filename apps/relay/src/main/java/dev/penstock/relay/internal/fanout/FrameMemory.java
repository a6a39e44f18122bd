package dev.penstock.relay.internal.fanout;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;

/** The memory, off the heap, in which messages wait for subscribers. Thread-safe. */
final class FrameMemory {
  /** A subscriber's limit while memory is short. */
  private static final int SHORT_LIMIT = 256 << 10;

  /** However low the limit is, a subscriber that keeps up can be sent this much at once. */
  private static final int ONE_RUN = 32 << 20;

  // Unpooled, so that its count is of bytes that really wait.
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final int limit;
  private final long budget;

  /**
   * Lets {@code limit} bytes wait for each subscriber while fewer than {@code budget} do in all.
   */
  FrameMemory(int limit, long budget) {
    this.limit = limit;
    this.budget = budget;
  }

  ByteBuf allocate(long expectedBytes) {
    int most = Math.max(limit, ONE_RUN);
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
  boolean isTooMuch(long waiting) {
    return waiting > limit || (waiting > SHORT_LIMIT && used() > budget);
  }
}
