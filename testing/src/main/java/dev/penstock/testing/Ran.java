package dev.penstock.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.io.Writer;

/** The exit status and the output of a {@code penstock} command that ran in this process. */
public record Ran(int status, String out, String err) {
  /**
   * Runs a command. It finds the main class by reflection, because this module is built before the
   * node.
   */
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

  /**
   * Checks that the command failed with this status, and printed only one line, which contains all
   * the {@code parts}.
   */
  public void failedInOneLine(int expectedStatus, String... parts) {
    assertThat(err).hasLineCount(1).startsWith("penstock: ").contains(parts);
    assertThat(status).as(err).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
  }
}
