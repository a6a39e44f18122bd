package dev.penstock.pipe;

import java.util.concurrent.CompletableFuture;

/** Carries queries to other instances, over any transport that you trust with the stores. */
@FunctionalInterface
public interface Peers {
  /** Hands {@code query} to {@link PipeHost#answer} at that address, and returns its reply. */
  CompletableFuture<byte[]> ask(String address, byte[] query);
}
