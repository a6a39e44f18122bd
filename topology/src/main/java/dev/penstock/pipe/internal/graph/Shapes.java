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
                    set.nodes().stream().filter(PipeNode::named).map(Shapes::of).toList()))
        .toList();
  }

  private static SetShape.Pipe of(PipeNode node) {
    List<String> next = new ArrayList<>();
    List<String> sendsTo = new ArrayList<>();
    collect(node, next, sendsTo);
    return new SetShape.Pipe(
        node.name(), node.definition().kind(), List.copyOf(next), List.copyOf(sendsTo));
  }

  private static void collect(PipeNode node, List<String> next, List<String> sendsTo) {
    node.definition().targets().forEach(target -> sendsTo.add(target.toString()));
    for (PipeNode follower : node.next()) {
      if (follower.named()) {
        next.add(follower.name());
      } else {
        collect(follower, next, sendsTo);
      }
    }
  }
}
