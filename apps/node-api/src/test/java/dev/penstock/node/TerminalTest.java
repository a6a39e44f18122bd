package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
  @Test
  void controlCharactersBecomeVisibleText() {
    assertThat(Terminal.line("a\u001b[2Jb\r\nc\u009b")).isEqualTo("a\\u001b[2Jb c\\u009b");
  }

  @Test
  void wideCharactersKeepColumnsInLine() {
    StringWriter text = new StringWriter();
    Terminal.table(
        new PrintWriter(text), List.of("A", "B"), List.of(List.of("新闻", "1"), List.of("ab", "2")));
    assertThat(text.toString().lines()).containsExactly("A     B", "新闻  1", "ab    2");
  }
}
