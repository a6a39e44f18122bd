package dev.penstock.news.internal.index;

import dev.penstock.node.Json;
import dev.penstock.pipe.LocalView;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.View;
import dev.penstock.pipe.ViewKey;
import dev.penstock.schemas.news.Feed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The feeds of one partition, in a Lucene index on disk. Its heap does not grow with their number,
 * and after a restart it goes on from where it was.
 */
public final class FeedIndex implements LocalView<Feed, FeedQuery, Matches> {
  private static final Logger LOG = LoggerFactory.getLogger(FeedIndex.class);
  private static final int MAX_PENDING = 1_000;
  private static final int BUFFER_MB = 4;

  /** A commit syncs several files, and a crash only means reading this much again. */
  private static final Duration COMMIT_EVERY = Duration.ofSeconds(30);

  private static final String POSITION = "position-in-layout-" + FeedDocuments.LAYOUT;

  private final Directory directory;
  private final IndexWriter writer;
  private final SearcherManager searchers;

  /**
   * The changes that Lucene has not been given yet, by id, so that a feed that changes often is
   * indexed once. An empty value is a removal. Guarded by this.
   */
  private final Map<String, Optional<Feed>> pending = new HashMap<>();

  // Only the thread that makes the changes uses these.
  private @Nullable String position;
  private long committedAt = System.nanoTime();

  FeedIndex(Path folder) throws IOException {
    directory = FSDirectory.open(folder);
    writer = openWriter(directory);
    searchers = new SearcherManager(writer, null);
    for (Map.Entry<String, String> saved : writer.getLiveCommitData()) {
      if (saved.getKey().equals(POSITION)) {
        position = saved.getValue();
      }
    }
  }

  /** Declares the index as a view of the store of feeds. */
  public static View<Feed, FeedQuery, Matches> of(Store<Feed> feeds) {
    return View.of(
        "feed-index",
        feeds,
        json(FeedQuery.class),
        json(Matches.class),
        (partition, folder) -> new FeedIndex(folder));
  }

  @Override
  public void put(ViewKey key, Feed feed) throws IOException {
    change(key.text(), Optional.of(feed));
  }

  @Override
  public void remove(ViewKey key) throws IOException {
    change(key.text(), Optional.empty());
  }

  @Override
  public synchronized void clear() throws IOException {
    pending.clear();
    position = null;
    writer.deleteAll();
  }

  @Override
  @SuppressWarnings("deprecation") // The other form is for searching on several threads.
  public Matches answer(FeedQuery query) throws IOException {
    writePending();
    searchers.maybeRefreshBlocking();
    IndexSearcher searcher = searchers.acquire();
    try {
      searcher.setQueryCache(null);
      PageCollector collector = new PageCollector(query);
      searcher.search(FeedDocuments.query(query.filter()), collector);
      return collector.matches(searcher.storedFields());
    } finally {
      searchers.release(searcher);
    }
  }

  @Override
  public void save(String reached) throws IOException {
    position = reached;
    if (System.nanoTime() - committedAt >= COMMIT_EVERY.toNanos()) {
      commit();
    }
  }

  @Override
  public Optional<String> savedPosition() {
    return Optional.ofNullable(position);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(this::commit, searchers, writer, directory);
  }

  private synchronized void change(String id, Optional<Feed> feed) throws IOException {
    pending.put(id, feed);
    if (pending.size() >= MAX_PENDING) {
      writePending();
    }
  }

  private synchronized void writePending() throws IOException {
    for (Map.Entry<String, Optional<Feed>> change : pending.entrySet()) {
      Optional<Feed> feed = change.getValue();
      if (feed.isPresent()) {
        writer.updateDocument(FeedDocuments.keyOf(change.getKey()), FeedDocuments.of(feed.get()));
      } else {
        writer.deleteDocuments(FeedDocuments.keyOf(change.getKey()));
      }
    }
    pending.clear();
  }

  private void commit() throws IOException {
    writePending();
    Map<String, String> data = position == null ? Map.of() : Map.of(POSITION, position);
    writer.setLiveCommitData(data.entrySet());
    writer.commit();
    committedAt = System.nanoTime();
  }

  /** Opens the index, or an empty one in its place if its files are damaged. */
  private static IndexWriter openWriter(Directory directory) throws IOException {
    try {
      if (DirectoryReader.indexExists(directory)) {
        try (DirectoryReader saved = DirectoryReader.open(directory)) {
          for (LeafReaderContext segment : saved.leaves()) {
            segment.reader().checkIntegrity();
          }
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn("An index of feeds cannot be read, and is built again: {}", e.getMessage());
      IOUtils.deleteFiles(directory, List.of(directory.listAll()));
    }
    return new IndexWriter(
        directory, new IndexWriterConfig().setRAMBufferSizeMB(BUFFER_MB).setCommitOnClose(false));
  }

  private static <T> Serde<T> json(Class<T> type) {
    return Serdes.serdeFrom(
        (topic, value) -> Json.write(value).getBytes(StandardCharsets.UTF_8),
        (topic, bytes) -> {
          try {
            return Json.mapper().readValue(bytes, type);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
