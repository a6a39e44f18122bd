package dev.penstock.news.internal.http;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one response, before decompression. The start is kept in memory and the rest in a
 * file, and both count against the {@link DownloadBudget} until the body is closed. Only one thread
 * at a time may use it.
 */
public final class ResponseBody implements AutoCloseable {
  /** No body takes more memory than this, so a few large ones cannot crowd out the many small. */
  private static final int MAX_MEMORY_BYTES = 1 << 20;

  /** The heap needs about this many bytes for each chunk, on top of the chunk's content. */
  private static final int CHUNK_OVERHEAD = 32;

  private final DownloadBudget budget;
  private final List<byte[]> chunks = new ArrayList<>();
  private @Nullable FileChannel overflow;
  private long inMemory;
  private long onDisk;
  private long size;

  public ResponseBody(DownloadBudget budget) {
    this.budget = budget;
  }

  public long size() {
    return size;
  }

  /** Adds bytes, or throws a {@link FetchException} if the budget has no room for them. */
  public void append(byte[] chunk) {
    long cost = (long) chunk.length + CHUNK_OVERHEAD;
    if (overflow == null && inMemory + cost <= MAX_MEMORY_BYTES && budget.memory().reserve(cost)) {
      chunks.add(chunk);
      inMemory += cost;
    } else if (budget.disk().reserve(chunk.length)) {
      onDisk += chunk.length;
      spill(chunk);
    } else {
      throw new FetchException(
          FetchException.Kind.OVER_LIMIT,
          "No room: downloads in progress have filled --download-disk");
    }
    size += chunk.length;
  }

  /** Returns a stream that reads the body from its first byte. */
  public InputStream open() throws IOException {
    List<InputStream> parts = new ArrayList<>();
    chunks.forEach(chunk -> parts.add(new ByteArrayInputStream(chunk)));
    if (overflow != null) {
      parts.add(CloseShieldInputStream.wrap(Channels.newInputStream(overflow.position(0))));
    }
    return new SequenceInputStream(Collections.enumeration(parts));
  }

  private void spill(byte[] chunk) {
    try {
      if (overflow == null) {
        overflow =
            FileChannel.open(
                Files.createDirectories(budget.folder()).resolve("download-" + UUID.randomUUID()),
                CREATE_NEW,
                READ,
                WRITE,
                DELETE_ON_CLOSE);
      }
      Channels.newOutputStream(overflow).write(chunk);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    chunks.clear();
    IOUtils.closeQuietly(overflow);
    budget.memory().release(inMemory);
    budget.disk().release(onDisk);
    inMemory = 0;
    onDisk = 0;
  }
}
