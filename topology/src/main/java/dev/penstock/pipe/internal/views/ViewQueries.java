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
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Deserializer;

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
    Deserializer<A> reader = view.answerSerde().deserializer();
    return askEachPartition(
        set,
        view.name(),
        bytes,
        answer -> reader.deserialize(view.name() + "-answer", answer),
        cluster);
  }

  /** Sends a question to what has this name in each partition of a set, and reads the answers. */
  public static <A> CompletableFuture<List<A>> askEachPartition(
      PipeSet set,
      String name,
      byte[] question,
      Function<byte[], A> reader,
      ClusterAccess cluster) {
    List<CompletableFuture<A>> answers =
        IntStream.range(0, cluster.router().partitions(set))
            .mapToObj(
                partition ->
                    new StoreQuery(
                        set.pipeline(),
                        set.storedName(),
                        partition,
                        ByteBuffer.allocate(0),
                        ByteBuffer.wrap(question),
                        1,
                        false,
                        name))
            .map(
                query ->
                    cluster.reader().read(query).thenApply(ViewQueries::answerOf).thenApply(reader))
            .toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> answers.stream().map(CompletableFuture::join).toList());
  }

  private static byte[] answerOf(StoreReply reply) {
    if (reply.getProblem() != null) {
      throw reply.getAvailable()
          ? new IllegalArgumentException(reply.getProblem())
          : new UnavailableException(reply.getProblem());
    }
    return Codec.bytes(reply.getEntries().get(0).getValue());
  }
}
