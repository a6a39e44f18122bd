package dev.penstock.pipe.internal.step;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.RetriableException;

/** Classifies exceptions, and turns them into short text. */
public final class Failures {
  private static final int LONGEST_CAUSE = 1000;
  private static final int LONGEST_TRACE = 8000;
  private static final int DEEPEST = 20;

  private Failures() {}

  /** Returns the failure and its causes, outermost first. */
  public static List<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(DEEPEST).toList();
  }

  public static boolean involves(Throwable failure, Class<? extends Throwable> type) {
    return chain(failure).stream().anyMatch(type::isInstance);
  }

  /**
   * Returns whether the failure means that a service, such as a schema registry, is unavailable for
   * now.
   */
  public static boolean isOutage(Throwable failure) {
    return involves(failure, RetriableException.class);
  }

  /** Returns the failure without the exceptions that futures wrap around it. */
  public static Throwable unwrap(Throwable failure) {
    return chain(failure).stream()
        .filter(t -> !(t instanceof CompletionException || t instanceof ExecutionException))
        .findFirst()
        .orElse(failure);
  }

  public static String oneLine(Throwable failure) {
    String name = failure.getClass().getSimpleName();
    String message = failure.getMessage();
    return cut(message == null ? name : name + ": " + message, LONGEST_CAUSE)
        .replaceAll("\\s*\\R\\s*", " ");
  }

  public static String rootCause(Throwable failure) {
    List<Throwable> chain = chain(failure);
    return oneLine(chain.get(chain.size() - 1));
  }

  public static String trace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return cut(trace.toString(), LONGEST_TRACE);
  }

  private static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }
}
