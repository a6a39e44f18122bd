package dev.penstock.pipe;

import java.util.List;

/**
 * A pipe set as it was built.
 *
 * <pre>{@code
 * for (SetShape set : pipeline.describe()) {
 *   System.out.println(set.name() + ": " + set.pipes().stream().map(SetShape.Pipe::name).toList());
 * }
 * }</pre>
 *
 * @param pipes in the order they were added; the first is the set's input
 */
public record SetShape(String pipeline, String name, List<Pipe> pipes) {
  /**
   * One pipe.
   *
   * @param kind such as {@code exchange}, {@code map}, {@code keyed}, {@code io} or {@code merge}
   * @param next the pipes of the same set that follow it
   * @param sendsTo exchanges as {@code <pipeline>.<set>}, and topics by name
   */
  public record Pipe(String name, String kind, List<String> next, List<String> sendsTo) {}
}
