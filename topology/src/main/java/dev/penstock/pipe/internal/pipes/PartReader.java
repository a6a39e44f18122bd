package dev.penstock.pipe.internal.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.step.Failures;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads the parts of a split. It looks one part ahead, so that it can mark the last part as the
 * last.
 */
final class PartReader {
  /** A part, a failure of the split's function, or neither if there are no parts left. */
  record Next(@Nullable Object part, @Nullable Throwable failure, boolean last) {}

  private final Supplier<Stream<?>> source;
  private long index;
  private @Nullable Stream<?> stream;
  private Iterator<?> parts = Collections.emptyIterator();
  private @Nullable Next next;
  private @Nullable Throwable failure;

  PartReader(Supplier<Stream<?>> source, long start) {
    this.source = source;
    this.index = start;
  }

  long index() {
    return index;
  }

  Next peek() {
    if (next == null) {
      next = read();
    }
    return next;
  }

  void advance() {
    next = null;
    index++;
  }

  void close() {
    try {
      if (stream != null) {
        stream.close();
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(PartReader.class)
          .warn("A split's stream did not close: {}", Failures.oneLine(e));
    }
  }

  private Next read() {
    Object part = null;
    try {
      if (failure != null) {
        return new Next(null, failure, true);
      }
      if (stream == null) {
        stream = source.get();
        parts = stream.sequential().skip(index).iterator();
      }
      if (!parts.hasNext()) {
        return new Next(null, null, true);
      }
      part = requireNonNull(parts.next(), "A split gave null as a part");
      return new Next(part, null, !parts.hasNext());
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      failure = e;
      return part == null ? new Next(null, e, true) : new Next(part, null, false);
    }
  }
}
