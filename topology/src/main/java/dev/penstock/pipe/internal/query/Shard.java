package dev.penstock.pipe.internal.query;

import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** One shelf in one partition. */
public record Shard(PipeSet set, int partition, Shelf shelf) {

  public static List<Shard> all(PipeSet set, Shelf shelf, int partitions) {
    return IntStream.range(0, partitions).mapToObj(p -> new Shard(set, p, shelf)).toList();
  }

  /** Reads the value of one key. */
  public CompletableFuture<Optional<byte[]>> get(StoreReader reader, String key) {
    byte[] stored = shelf.at(key);
    return read(reader, stored, stored, 1)
        .thenApply(
            reply -> reply.getEntries().stream().findFirst().map(e -> Codec.bytes(e.getValue())));
  }

  CompletableFuture<StoreReply> read(StoreReader reader, byte[] prefix, byte[] first, int limit) {
    return reader.read(
        new StoreQuery(
            set.pipeline(),
            set.name(),
            partition,
            ByteBuffer.wrap(prefix),
            ByteBuffer.wrap(first),
            limit,
            false));
  }
}
