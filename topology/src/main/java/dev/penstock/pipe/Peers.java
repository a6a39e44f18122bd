package dev.penstock.pipe;

import java.util.concurrent.CompletableFuture;

/**
 * Carries queries to other instances, over any transport that you trust with the stores.
 *
 * <pre>{@code
 * Peers overHttp = (address, query) -> http.sendAsync(
 *         HttpRequest.newBuilder(URI.create(address)).POST(BodyPublishers.ofByteArray(query)).build(),
 *         BodyHandlers.ofByteArray())
 *     .thenApply(HttpResponse::body);
 * options.peers(ownAddress, overHttp); // Your server at ownAddress replies with host.answer(query).
 * }</pre>
 */
@FunctionalInterface
public interface Peers {
  /** Hands {@code query} to {@link PipeHost#answer} at that address, and returns its reply. */
  CompletableFuture<byte[]> ask(String address, byte[] query);
}
