package dev.penstock.pipe.internal.pipes;

import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;

/** One stage in one partition. */
public interface Pipe {
  void accept(Object value, Envelope envelope, Step step) throws Exception;

  /** Takes the news that a record will bring no value, on its way to a merge or an outlet. */
  void report(Envelope envelope, Step step);
}
