package dev.penstock.news.internal.fetch;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.penstock.news.internal.http.FetchException;
import dev.penstock.news.internal.http.Response;
import dev.penstock.news.internal.parse.FeedParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The threads that decompress and parse response bodies. Large bodies are parsed one at a time on a
 * thread of their own, which limits the memory they need and keeps them from delaying small ones.
 */
public final class ParserThreads implements AutoCloseable {
  private static final int SMALL_BYTES = 1 << 20;

  private final ExecutorService small = pool("small", Runtime.getRuntime().availableProcessors());
  private final ExecutorService large = pool("large", 1);

  /** Runs {@code work} on the thread that suits a body of {@code size} bytes. */
  public <T> CompletableFuture<T> run(int size, Supplier<T> work) {
    return supplyAsync(work, size <= SMALL_BYTES ? small : large);
  }

  /** Decompresses a response's body and passes it to {@code reader}. */
  <T> CompletableFuture<T> read(Response response, Function<DecompressedBody, T> reader) {
    return supplyAsync(() -> decompress(response, SMALL_BYTES).map(reader), small)
        .thenCompose(
            done ->
                done.isPresent()
                    ? completedFuture(done.get())
                    : supplyAsync(() -> reader.apply(decompressLarge(response)), large));
  }

  private static DecompressedBody decompressLarge(Response response) {
    return decompress(response, FeedParser.MAX_BODY_BYTES).orElseThrow(FetchException::tooLarge);
  }

  /** Decompresses the body, or returns nothing if it has more than {@code limit} bytes then. */
  private static Optional<DecompressedBody> decompress(Response response, long limit) {
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream((int) Math.min(limit, response.body().size()));
    boolean complete = response.complete();
    try (InputStream content = response.content()) {
      ByteStreams.limit(content, limit).transferTo(bytes);
      if (content.read() >= 0) {
        return Optional.empty();
      }
    } catch (IOException e) {
      if (bytes.size() == 0) {
        throw new FetchException(
            FetchException.Kind.NOT_A_FEED, "Cannot decompress the body: " + e.getMessage());
      }
      complete = false;
    }
    return Optional.of(new DecompressedBody(bytes.toByteArray(), complete));
  }

  private static ExecutorService pool(String name, int threads) {
    return Executors.newFixedThreadPool(
        threads,
        new ThreadFactoryBuilder().setNameFormat("news-" + name + "-%d").setDaemon(true).build());
  }

  @Override
  public void close() {
    small.shutdownNow();
    large.shutdownNow();
  }

  /** A decompressed body. It is incomplete if the download or the compressed data ended early. */
  @SuppressWarnings("ArrayRecordComponent") // The bytes are never compared, and too many to copy.
  record DecompressedBody(byte[] bytes, boolean complete) {}
}
