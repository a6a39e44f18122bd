package dev.penstock.pipe.internal.query;

import dev.penstock.pipe.Page;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.schemas.pipe.StoreReply;
import dev.penstock.schemas.pipe.StoredEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;

/** Reads a page from many shards, in key order. */
final class Gather {
  /**
   * A place in the order of a page.
   *
   * @param tail a stored key, less its shelf's prefix
   * @param shard tells apart equal keys
   */
  record Position(Bytes tail, int shard) {
    static final Position START = new Position(Bytes.wrap(new byte[0]), -1);
    static final Comparator<Position> ORDER =
        Comparator.comparing(Position::tail).thenComparingInt(Position::shard);

    static Position parse(String cursor) {
      if (cursor.isEmpty()) {
        return START;
      }
      try {
        int dot = cursor.indexOf('.');
        return new Position(
            Bytes.wrap(Base64.getUrlDecoder().decode(cursor.substring(dot + 1))),
            Integer.parseInt(cursor.substring(0, dot)));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new IllegalArgumentException("'after' must be the 'next' of an earlier page", e);
      }
    }

    String cursor() {
      return shard + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(tail.get());
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Row(Shard shard, Position position, byte[] key, byte[] value) {}

  private Gather() {}

  static CompletableFuture<Page<Row>> page(
      StoreReader reader,
      List<Shard> shards,
      Function<Shelf, byte[]> prefix,
      Position after,
      int wanted) {
    int limit = Math.max(1, Math.min(wanted, Replies.MOST_ENTRIES));
    List<CompletableFuture<StoreReply>> replies = new ArrayList<>();
    for (Shard shard : shards) {
      byte[] last = Shelf.join(shard.shelf().prefix(), after.tail().get());
      byte[] first = replies.size() > after.shard() ? last : Shelf.after(last);
      replies.add(shard.read(reader, prefix.apply(shard.shelf()), first, limit));
    }
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> merge(shards, replies.stream().map(CompletableFuture::join).toList(), limit));
  }

  private static Page<Row> merge(List<Shard> shards, List<StoreReply> replies, int limit) {
    List<Row> rows = new ArrayList<>();
    List<Position> cutOff = new ArrayList<>();
    for (int i = 0; i < shards.size(); i++) {
      Shard shard = shards.get(i);
      for (StoredEntry entry : replies.get(i).getEntries()) {
        byte[] key = Codec.bytes(entry.getKey());
        Bytes tail = Bytes.wrap(Arrays.copyOfRange(key, shard.shelf().prefix().length, key.length));
        rows.add(new Row(shard, new Position(tail, i), key, Codec.bytes(entry.getValue())));
      }
      if (replies.get(i).getMore()) {
        cutOff.add(rows.get(rows.size() - 1).position());
      }
    }
    // Past the end of a reply that was cut short, its shard may hold keys that are not here.
    Optional<Position> horizon = cutOff.stream().min(Position.ORDER);
    List<Row> page =
        rows.stream()
            .filter(
                row ->
                    horizon.isEmpty() || Position.ORDER.compare(row.position(), horizon.get()) <= 0)
            .sorted(Comparator.comparing(Row::position, Position.ORDER))
            .limit(limit)
            .toList();
    boolean more = horizon.isPresent() || page.size() < rows.size();
    return new Page<>(
        page,
        more ? Optional.of(page.get(page.size() - 1).position().cursor()) : Optional.empty(),
        replies.stream().anyMatch(StoreReply::getStale));
  }
}
