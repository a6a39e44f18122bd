package dev.penstock.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.io.Writer;

/** A {@code penstock} command that ran in this process. */
public record Ran(int status, String out, String err) {
  /** Runs a command. This module is built before the node's, and so finds it by name. */
  public static Ran penstock(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    try {
      Object status =
          Class.forName(TestNodes.MAIN)
              .getMethod("run", String[].class, Writer.class, Writer.class)
              .invoke(null, arguments, out, err);
      return new Ran((int) status, out.toString(), err.toString());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot run " + TestNodes.MAIN, e);
    }
  }

  /** Returns what it printed, having checked that it succeeded. */
  public String result() {
    assertThat(status).as(err).isZero();
    return out;
  }

  /** Checks that it printed only one line, an error with these parts. */
  public void failedInOneLine(int expectedStatus, String... parts) {
    assertThat(err).hasLineCount(1).startsWith("penstock: ").contains(parts);
    assertThat(status).as(err).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
  }
}
