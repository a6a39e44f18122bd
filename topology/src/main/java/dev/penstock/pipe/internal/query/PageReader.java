package dev.penstock.pipe.internal.query;

import dev.penstock.pipe.Page;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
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

/** Reads a page from many partitions of stores, and merges their entries in key order. */
final class PageReader {
  /**
   * A place in the order of a page.
   *
   * @param tail a stored key, without its store's prefix
   * @param storePartition the index of the partition in the list that is read, which orders equal
   *     keys
   */
  record Position(Bytes tail, int storePartition) {
    static final Position START = new Position(Bytes.wrap(new byte[0]), -1);
    static final Comparator<Position> ORDER =
        Comparator.comparing(Position::tail).thenComparingInt(Position::storePartition);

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
      return storePartition
          + "."
          + Base64.getUrlEncoder().withoutPadding().encodeToString(tail.get());
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Row(StorePartition storePartition, Position position, byte[] key, byte[] value) {}

  private PageReader() {}

  static CompletableFuture<Page<Row>> page(
      StoreReader reader,
      List<StorePartition> storePartitions,
      Function<PrefixedStore, byte[]> prefix,
      Position after,
      int wanted) {
    int limit = Math.max(1, Math.min(wanted, StoreReplies.MOST_ENTRIES));
    List<CompletableFuture<StoreReply>> replies = new ArrayList<>();
    for (StorePartition storePartition : storePartitions) {
      byte[] last = PrefixedStore.join(storePartition.prefixedStore().prefix(), after.tail().get());
      byte[] first = replies.size() > after.storePartition() ? last : PrefixedStore.after(last);
      replies.add(
          storePartition.read(reader, prefix.apply(storePartition.prefixedStore()), first, limit));
    }
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done ->
                merge(
                    storePartitions,
                    replies.stream().map(CompletableFuture::join).toList(),
                    limit));
  }

  private static Page<Row> merge(
      List<StorePartition> storePartitions, List<StoreReply> replies, int limit) {
    List<Row> rows = new ArrayList<>();
    List<Position> cutOff = new ArrayList<>();
    for (int i = 0; i < storePartitions.size(); i++) {
      StorePartition storePartition = storePartitions.get(i);
      for (StoredEntry entry : replies.get(i).getEntries()) {
        byte[] key = Codec.bytes(entry.getKey());
        Bytes tail =
            Bytes.wrap(
                Arrays.copyOfRange(
                    key, storePartition.prefixedStore().prefix().length, key.length));
        rows.add(
            new Row(storePartition, new Position(tail, i), key, Codec.bytes(entry.getValue())));
      }
      if (replies.get(i).getMore()) {
        cutOff.add(rows.get(rows.size() - 1).position());
      }
    }
    // A reply that was cut short may lack keys after its last one. So the page must end at the
    // lowest of those last keys.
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
