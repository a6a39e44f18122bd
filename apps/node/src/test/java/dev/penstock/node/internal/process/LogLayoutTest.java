package dev.penstock.node.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LogLayoutTest {
  private final LogLayout quiet = new LogLayout(LogLayout.Detail.QUIET);

  @Test
  void aWarningIsOneLineWithItsRootCause() {
    Throwable cause = new IllegalStateException(new IOException("refused"));
    assertThat(quiet.doLayout(event("dev.penstock.x", Level.WARN, "two\nlines", cause)))
        .hasLineCount(1)
        .contains("WARN  two lines: refused");
  }

  @Test
  void kafkasErrorsShowOnlyWhenVerbose() {
    LoggingEvent event = event("org.apache.kafka.x", Level.ERROR, "fenced", new IOException("why"));
    assertThat(quiet.doLayout(event)).isEmpty();
    assertThat(new LogLayout(LogLayout.Detail.VERBOSE).doLayout(event)).contains("fenced", "\tat ");
  }

  @Test
  void aBrokerThatCannotWriteSaysOnceThatTheDiskIsFull() {
    LoggingEvent event =
        event("kafka.log", Level.ERROR, "append", new IOException("No space left on device"));
    assertThat(quiet.doLayout(event)).hasLineCount(1).contains("is full");
    assertThat(quiet.doLayout(event)).isEmpty();
  }

  private static LoggingEvent event(String logger, Level level, String message, Throwable cause) {
    return new LoggingEvent("", new LoggerContext().getLogger(logger), level, message, cause, null);
  }
}
