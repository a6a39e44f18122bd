package dev.penstock.node.internal.process;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the log to standard error, unless {@code -Dlogback.configurationFile} says otherwise. */
public final class Logs {
  private static final List<String> OTHER_LIBRARIES =
      List.of("io.netty", "io.vertx", "io.micrometer", "org.apache.pdfbox", "org.apache.fontbox");

  private Logs() {}

  public static void configure() {
    install(Level.ERROR, new LogLayout(LogLayout.Detail.QUIET));
  }

  /** Adds the messages of Kafka and the other libraries, and every stack trace. */
  static void beVerbose() {
    install(Level.INFO, new LogLayout(LogLayout.Detail.VERBOSE));
  }

  private static void install(Level libraries, LogLayout layout) {
    if (System.getProperty("logback.configurationFile") != null
        || !(LoggerFactory.getILoggerFactory() instanceof LoggerContext context)) {
      return;
    }
    context.reset();
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(context);
    encoder.setLayout(layout);
    encoder.setCharset(StandardCharsets.UTF_8);
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
    LogLayout.KAFKA.forEach(name -> context.getLogger(name).setLevel(libraries));
    OTHER_LIBRARIES.forEach(name -> context.getLogger(name).setLevel(libraries));
  }
}
