package dev.penstock.relay.internal.history;

import dev.penstock.pipe.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Snapshot;

/**
 * Wraps the history's RocksDB so that any thread may use it. Closing waits for operations that are
 * under way, because using a closed RocksDB can crash the JVM. Its cache and write buffers have a
 * fixed size.
 */
final class HistoryDb implements AutoCloseable {
  private static final long CACHE_BYTES = 32 << 20;
  private static final long WRITE_BUFFER_BYTES = 16 << 20;

  static {
    RocksDB.loadLibrary();
  }

  /** An operation that needs the database to stay open while it runs. */
  interface Operation<T> {
    T apply(RocksDB db) throws RocksDBException;
  }

  private final ReadWriteLock closeLock = new ReentrantReadWriteLock();
  private final Set<Snapshot> snapshots = ConcurrentHashMap.newKeySet();
  private final Options options;
  private final RocksDB db;
  private boolean closed; // It is guarded by closeLock.

  private HistoryDb(Options options, RocksDB db) {
    this.options = options;
    this.db = db;
  }

  static HistoryDb open(Path folder) throws IOException {
    Files.createDirectories(folder);
    Options options = new Options();
    try (LRUCache cache = new LRUCache(CACHE_BYTES);
        BloomFilter filter = new BloomFilter()) {
      options
          .setCreateIfMissing(true)
          .setWriteBufferSize(WRITE_BUFFER_BYTES)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setMaxOpenFiles(128)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setKeepLogFileNum(2)
          .setTableFormatConfig(
              new BlockBasedTableConfig().setBlockCache(cache).setFilterPolicy(filter));
      return new HistoryDb(options, RocksDB.open(options, folder.toString()));
    } catch (RocksDBException e) {
      options.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  <T> T use(Operation<T> work) {
    closeLock.readLock().lock();
    try {
      if (closed) {
        throw new UnavailableException("The relay is stopping.");
      }
      return work.apply(db);
    } catch (RocksDBException e) {
      throw new UncheckedIOException(new IOException(e.getMessage(), e));
    } finally {
      closeLock.readLock().unlock();
    }
  }

  void put(byte[] key, byte[] value) {
    use(
        open -> {
          open.put(key, value);
          return value;
        });
  }

  Snapshot newSnapshot() {
    return use(
        open -> {
          Snapshot snapshot = open.getSnapshot();
          snapshots.add(snapshot);
          return snapshot;
        });
  }

  void release(Snapshot snapshot) {
    closeLock.readLock().lock();
    try {
      if (snapshots.remove(snapshot)) {
        db.releaseSnapshot(snapshot);
      }
    } finally {
      closeLock.readLock().unlock();
    }
  }

  @Override
  public void close() {
    closeLock.writeLock().lock();
    try {
      closed = true;
      snapshots.forEach(this::release);
      db.close();
      options.close();
    } finally {
      closeLock.writeLock().unlock();
    }
  }
}
