package dev.penstock.relay.internal.resp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Any bytes give the same commands and errors, whether they arrive at once or one by one. */
public final class RespFuzzer {
  private static final int LONGEST_WORD = 32;

  private RespFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    assertThat(read(input, 1)).isEqualTo(read(input, input.length));
  }

  private static List<String> read(byte[] input, int step) {
    RequestParser parser = new RequestParser();
    ByteBuf arrived = Unpooled.wrappedBuffer(input).writerIndex(0);
    List<String> results = new ArrayList<>();
    try {
      while (arrived.writerIndex() < input.length) {
        arrived.writerIndex(arrived.writerIndex() + step);
        for (Request request = parser.next(arrived, LONGEST_WORD);
            request != null;
            request = parser.next(arrived, LONGEST_WORD)) {
          results.add(Arrays.deepToString(request.words().toArray()));
        }
      }
    } catch (RespError refused) {
      results.add(refused.getMessage());
    }
    return results;
  }
}
