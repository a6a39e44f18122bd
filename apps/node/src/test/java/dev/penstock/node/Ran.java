package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;

/** A command that ran in this process. */
record Ran(int status, String out, String err) {
  static Ran penstock(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(arguments, out, err);
    return new Ran(status, out.toString(), err.toString());
  }

  void failedInOneLine(int expectedStatus, String... parts) {
    assertThat(err).hasLineCount(1).startsWith("penstock: ").contains(parts);
    assertThat(status).as(err).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
  }
}
