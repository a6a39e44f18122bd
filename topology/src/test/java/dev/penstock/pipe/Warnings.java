package dev.penstock.pipe;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Collects the warnings that the library logs while it is open. */
final class Warnings extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private final Logger library = (Logger) LoggerFactory.getLogger("dev.penstock.pipe");
  private final List<String> messages = new CopyOnWriteArrayList<>();

  Warnings() {
    start();
    library.addAppender(this);
  }

  List<String> containing(String text) {
    return messages.stream().filter(message -> message.contains(text)).toList();
  }

  @Override
  protected void append(ILoggingEvent event) {
    if (event.getLevel().equals(Level.WARN)) {
      messages.add(event.getFormattedMessage());
    }
  }

  @Override
  public void close() {
    library.detachAppender(this);
  }
}
