package dev.penstock.relay.internal.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestParserTest {
  private static final int LONGEST_WORD = 32;

  @Test
  void commandsAreTheSameHoweverTheBytesArrive() {
    String stream =
        "*2\r\n$4\r\nECHO\r\n$4\r\na\r\nb\r\n*0\r\n\r\nPING\n*1\r\n$0\r\n\r\nsay \"a b\\x21\\n\" 'c\\''\r\n";
    for (int piece = 1; piece <= stream.length(); piece++) {
      assertThat(parse(stream, piece)).containsExactly("ECHO|a\r\nb", "PING", "", "say|a b!\n|c'");
    }
  }

  @Test
  void aCommandThatIsTooLargeIsRefusedAtItsLengthAndTheNextIsRead() {
    assertThat(parse("*3\r\n$1\r\na\r\n$33\r\n", 5))
        .singleElement()
        .asString()
        .contains("32 bytes");
    assertThat(parse("*3\r\n$1\r\na\r\n$33\r\n" + "x".repeat(33) + "\r\n$1\r\nb\r\nPING\r\n", 5))
        .hasSize(2)
        .endsWith("PING");
    assertThat(parse("*99\r\n" + "$0\r\n\r\n".repeat(99) + "PING\r\n", 5))
        .containsExactly("ERR a command has at most 128 bytes", "PING");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*x\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n$-1\r\n",
        "echo \"open\r\n",
        "GET / HTTP/1.1\r\n",
        "Host: localhost\r\n"
      })
  void nonsenseAndHttpEndTheConnection(String stream) {
    assertThatThrownBy(() -> parse(stream, 100)).hasMessageStartingWith("ERR Protocol error");
  }

  @Test
  void aLineWithNoEndIsNotKeptForEver() {
    assertThatThrownBy(() -> parse("x".repeat(70_000), 4096)).hasMessageContaining("too big");
  }

  private static List<String> parse(String stream, int piece) {
    RequestParser parser = new RequestParser();
    ByteBuf in = Unpooled.buffer();
    List<String> commands = new ArrayList<>();
    for (int at = 0; at < stream.length(); at += piece) {
      in.writeCharSequence(stream.substring(at, Math.min(stream.length(), at + piece)), UTF_8);
      for (Request request = parser.next(in, LONGEST_WORD);
          request != null;
          request = parser.next(in, LONGEST_WORD)) {
        List<String> words = IntStream.range(0, request.size()).mapToObj(request::text).toList();
        commands.add(request.refusal().map(RespError::getMessage).orElse(String.join("|", words)));
      }
    }
    return commands;
  }
}
