package dev.penstock.pipe.internal.views;

import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.View;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Takes a query to every partition of a view, for the host and for the test kit. */
public final class ViewQueries {
  private ViewQueries() {}

  public static <Q, A> CompletableFuture<List<A>> ask(
      View<?, Q, A> view, Q question, List<PipeSet> sets, ClusterAccess cluster) {
    PipeSet set =
        sets.stream()
            .filter(candidate -> candidate.views().contains(view))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "No pipeline has the view '"
                            + view.name()
                            + "'. Add it with Pipeline.view"));
    byte[] bytes = view.querySerde().serializer().serialize(view.name() + "-query", question);
    List<CompletableFuture<A>> answers =
        IntStream.range(0, cluster.router().partitions(set))
            .mapToObj(
                partition ->
                    new StoreQuery(
                        set.pipeline(),
                        set.storedName(),
                        partition,
                        ByteBuffer.allocate(0),
                        ByteBuffer.wrap(bytes),
                        1,
                        false,
                        view.name()))
            .map(query -> cluster.reader().read(query).thenApply(reply -> read(view, reply)))
            .toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
  }

  private static <A> A read(View<?, ?, A> view, StoreReply reply) {
    if (reply.getProblem() != null) {
      throw reply.getAvailable()
          ? new IllegalArgumentException(reply.getProblem())
          : new UnavailableException(reply.getProblem());
    }
    return view.answerSerde()
        .deserializer()
        .deserialize(view.name() + "-answer", Codec.bytes(reply.getEntries().get(0).getValue()));
  }
}
