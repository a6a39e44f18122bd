package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.SetShape;
import java.util.ArrayList;
import java.util.List;

/** Describes a graph by its named pipes alone. */
public final class Shapes {
  private Shapes() {}

  public static List<SetShape> of(Graph graph) {
    return graph.sets().stream()
        .map(
            set ->
                new SetShape(
                    graph.name(),
                    set.name(),
                    set.stages().stream().filter(Stage::named).map(Shapes::of).toList()))
        .toList();
  }

  private static SetShape.Pipe of(Stage stage) {
    List<String> next = new ArrayList<>();
    List<String> sendsTo = new ArrayList<>();
    collect(stage, next, sendsTo);
    return new SetShape.Pipe(
        stage.name(), stage.operation().kind(), List.copyOf(next), List.copyOf(sendsTo));
  }

  private static void collect(Stage stage, List<String> next, List<String> sendsTo) {
    stage.operation().targets().forEach(target -> sendsTo.add(target.toString()));
    for (Stage follower : stage.next()) {
      if (follower.named()) {
        next.add(follower.name());
      } else {
        collect(follower, next, sendsTo);
      }
    }
  }
}
