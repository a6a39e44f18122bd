package dev.penstock.pipe.internal.streams;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all RocksDB stores of the process one cache and one budget for write buffers. */
public final class SharedMemory implements RocksDBConfigSetter {
  private static final long TOTAL_BYTES = 128L << 20;
  private static final long WRITE_BYTES = 64L << 20;
  private static final long ONE_BUFFER_BYTES = 8L << 20;

  private static final class Shared {
    static final Cache CACHE = new LRUCache(TOTAL_BYTES);
    static final WriteBufferManager BUFFERS = new WriteBufferManager(WRITE_BYTES, CACHE);
  }

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(Shared.CACHE);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(Shared.BUFFERS);
    options.setWriteBufferSize(ONE_BUFFER_BYTES);
    // Most reads are for keys that are not in a write buffer, and a filter spares them its search.
    options.setMemtablePrefixBloomSizeRatio(0.02);
    options.setMemtableWholeKeyFiltering(true);
    // RocksDB would otherwise reserve disk space ahead for every partition.
    options.setAllowFAllocate(false);
  }

  @Override
  public void close(String store, Options options) {
    // The shared objects live as long as the process.
  }
}
