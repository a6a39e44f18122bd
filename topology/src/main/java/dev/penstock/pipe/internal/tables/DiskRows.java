package dev.penstock.pipe.internal.tables;

import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.step.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/**
 * The rows of a table in RocksDB, so that a large table needs no heap. They are loaded anew at each
 * start, so nothing is logged or kept. Thread-safe.
 */
final class DiskRows implements LocalTable.Rows, AutoCloseable {
  private static final long WRITE_BUFFER_BYTES = 8 << 20;

  static {
    RocksDB.loadLibrary();
  }

  private final Options options =
      new Options()
          .setCreateIfMissing(true)
          .setWriteBufferSize(WRITE_BUFFER_BYTES)
          .setAvoidFlushDuringShutdown(true);
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
  private final Path folder;
  private final RocksDB rows;

  /** Closing takes the write lock, because using a closed RocksDB would crash the process. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  /**
   * Opens the first numbered folder under {@code parent} that no running instance uses, and empties
   * it.
   */
  DiskRows(Path parent) {
    try {
      Files.createDirectories(parent);
      int number = 0;
      while (!emptyIfUnused(parent.resolve(String.valueOf(number)))) {
        number++;
      }
      this.folder = parent.resolve(String.valueOf(number));
      this.rows = RocksDB.open(options, folder.toString());
    } catch (IOException | RocksDBException e) {
      throw new PipelineException(
          "Cannot keep a table in " + parent + ": " + Failures.oneLine(e), e);
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return whileOpen(() -> rows.get(key));
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    whileOpen(
        () -> {
          if (value == null) {
            rows.delete(unlogged, key);
          } else {
            rows.put(unlogged, key, value);
          }
          return null;
        });
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      rows.close();
      emptyIfUnused(folder);
      unlogged.close();
      options.close();
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** RocksDB refuses to destroy a folder whose lock is held. */
  private boolean emptyIfUnused(Path candidate) {
    try {
      RocksDB.destroyDB(candidate.toString(), options);
      return true;
    } catch (RocksDBException locked) {
      return !Files.exists(candidate);
    }
  }

  /**
   * A failure is a {@link StreamsException}, which stops a step without making a dead letter of it.
   */
  private byte @Nullable [] whileOpen(Access access) {
    lock.readLock().lock();
    try {
      if (!rows.isOwningHandle()) {
        throw new StreamsException("The table in " + folder + " is closed");
      }
      return access.run();
    } catch (RocksDBException e) {
      throw new StreamsException("Cannot use the table in " + folder, e);
    } finally {
      lock.readLock().unlock();
    }
  }

  private interface Access {
    byte @Nullable [] run() throws RocksDBException;
  }
}
