package dev.penstock.relay.internal.fanout;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import org.junit.jupiter.api.Test;

class SendBuffersTest {
  private static final int MIB = 1 << 20;

  @Test
  void aSubscribersLimitShrinksWhileAllTogetherAreOverTheBudget() {
    SendBuffers buffers = new SendBuffers(4 * MIB, MIB);
    assertThat(buffers.isOverLimit(4 * MIB)).isFalse();
    assertThat(buffers.isOverLimit(4 * MIB + 1)).isTrue();

    ByteBuf waiting = buffers.allocate(2 * MIB);
    assertThat(buffers.isOverLimit(MIB)).isTrue();
    assertThat(buffers.isOverLimit(1000)).isFalse();

    assertThat(buffers.isExhausted()).isTrue();

    waiting.release();
    assertThat(buffers.isExhausted()).isFalse();
    assertThat(buffers.isOverLimit(MIB)).isFalse();
  }
}
