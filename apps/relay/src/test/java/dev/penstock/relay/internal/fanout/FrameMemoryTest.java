package dev.penstock.relay.internal.fanout;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import org.junit.jupiter.api.Test;

class FrameMemoryTest {
  private static final int MIB = 1 << 20;

  @Test
  void aSubscribersLimitShrinksWhileAllTogetherAreOverTheBudget() {
    FrameMemory memory = new FrameMemory(4 * MIB, MIB);
    assertThat(memory.isTooMuch(4 * MIB)).isFalse();
    assertThat(memory.isTooMuch(4 * MIB + 1)).isTrue();

    ByteBuf waiting = memory.allocate(2 * MIB);
    assertThat(memory.isTooMuch(MIB)).isTrue();
    assertThat(memory.isTooMuch(1000)).isFalse();

    assertThat(memory.isExhausted()).isTrue();

    waiting.release();
    assertThat(memory.isExhausted()).isFalse();
    assertThat(memory.isTooMuch(MIB)).isFalse();
  }
}
