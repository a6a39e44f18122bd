package dev.penstock.pipe.internal.query;

import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import java.util.concurrent.CompletableFuture;

/** Reads one partition of a set's store. */
@FunctionalInterface
public interface StoreReader {
  /** The future fails with {@link UnavailableException} if nobody can answer. */
  CompletableFuture<StoreReply> read(StoreQuery query);
}
