package dev.penstock.pipe.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.DeadLetter;
import dev.penstock.pipe.DeadLetters;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Page;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.host.KafkaVersion;
import dev.penstock.pipe.internal.jobs.JobTrackers;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.query.DeadLetterQueries;
import dev.penstock.pipe.internal.query.StoreQueries;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.RecordLineage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs all the sets of some pipelines on the test's thread, with a clock that the test moves. Each
 * method returns once nothing more can happen at the current time.
 *
 * <pre>{@code
 * try (PipelineTester tester = PipelineTester.withPartitions(4, pipeline)) {
 *   tester.send(ORDERS, "a-1", order);
 *   tester.advance(ofMinutes(5));
 *   assertThat(tester.read(QUOTES)).hasSize(1);
 * }
 * }</pre>
 *
 * <p>Blocking calls run on the test's thread too, so they never time out. To test a slow call, use
 * {@code ioAsync} with a future that the test completes, and then {@link #settle}. The input is
 * never paused, whatever {@code maxPending} says.
 */
public final class PipelineTester implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineTester.class);

  private final TestCluster cluster;
  private final ManualWorkers workers;
  private final JobTrackers trackers;
  private final StoreQueries space;
  private final DeadLetterQueries deadLetterQueries;

  private PipelineTester(int partitions, List<Graph> graphs) {
    this.cluster = new TestCluster(partitions, graphs);
    this.workers = cluster.workers;
    graphs.forEach(graph -> graph.warnings().forEach(LOG::warn));
    ClusterAccess access =
        new ClusterAccess(
            TestCluster.NAMESPACE, cluster.router, cluster::send, cluster::answer, workers::now);
    this.trackers = new JobTrackers(graphs, access);
    this.space = new StoreQueries(Graph.setsOf(graphs), access);
    this.deadLetterQueries = new DeadLetterQueries(Graph.setsOf(graphs), access);
  }

  /** Runs the pipelines on one partition, where all records keep their order. */
  public static PipelineTester of(Pipeline... pipelines) {
    return withPartitions(1, pipelines);
  }

  /**
   * Runs the pipelines on several partitions, which get their records as they would from Kafka. Use
   * this to see a key whose records are spread over partitions.
   */
  public static PipelineTester withPartitions(int partitions, Pipeline... pipelines) {
    if (partitions < 1) {
      throw new IllegalArgumentException("There must be at least one partition");
    }
    KafkaVersion.check();
    return new PipelineTester(partitions, Pipeline.graphsOf(List.of(pipelines)));
  }

  /** Writes a record to a topic or an exchange, stamped with the current time. */
  public <V> void send(Target<V> target, String key, V value) {
    send(target, key, value, Map.of());
  }

  public <V> void send(Target<V> target, String key, V value, Map<String, byte[]> headers) {
    List<Header> fields = new ArrayList<>();
    headers.forEach((name, bytes) -> fields.add(new Envelope.Field(name, bytes)));
    Envelope envelope =
        new Envelope(key.getBytes(UTF_8), workers.now(), fields, RecordLineage.NONE);
    cluster.send(cluster.router.address(target, value, envelope, RecordLineage.NONE, 0)).join();
  }

  /** Returns what the pipelines have written to a topic or an exchange since it was last read. */
  public <V> List<Received<V>> read(Target<V> target) {
    String topic = cluster.router.topicOf(target);
    List<Received<V>> records = new ArrayList<>();
    for (OutgoingRecord record : cluster.take(topic)) {
      Map<String, byte[]> headers = new LinkedHashMap<>();
      record.headers().forEach(header -> headers.put(header.key(), header.value()));
      byte[] bytes = record.bytes();
      V value =
          bytes == null
              ? null
              : target
                  .serde()
                  .deserializer()
                  .deserialize(topic, record.toProducerRecord().headers(), bytes);
      String key = Envelope.bare(record.key(), 0).key();
      records.add(new Received<>(key, value, Instant.ofEpochMilli(record.time()), headers));
    }
    return records;
  }

  /** Submits a job, and returns its id. */
  public String submit(String pipeline, Object input) {
    return trackers.of(pipeline).typed(Object.class).submit(input).join();
  }

  /**
   * Returns a job as it stands.
   *
   * @throws NoSuchElementException if it is unknown or has expired
   */
  public <R> Job<R> job(String pipeline, String id, Class<R> resultType) {
    return trackers
        .of(pipeline)
        .typed(resultType)
        .find(id)
        .join()
        .orElseThrow(() -> new NoSuchElementException("No job " + id));
  }

  /** Returns one key's value in a store. */
  public <T> Optional<T> state(String pipeline, Store.OfValue<T> store, String key) {
    return space.get(pipeline, store, key).join();
  }

  /** Returns one key's map in a store; the empty key gives the partition's own. */
  public <T> SortedMap<String, T> map(String pipeline, Store.OfMap<T> store, String key) {
    SortedMap<String, T> map = new TreeMap<>();
    for (PipeSpace.Entry<T> entry : all(after -> space.scan(pipeline, store, key, after, 1000))) {
      if (entry.key().equals(key)) {
        map.put(entry.mapKey().orElseThrow(), entry.value());
      }
    }
    return map;
  }

  /** Returns all stores. Its futures are complete when they are returned. */
  public PipeSpace space() {
    return space;
  }

  /** Returns the dead letters that are waiting, oldest first. */
  public List<DeadLetter> deadLetters() {
    return all(after -> deadLetterQueries.list(DeadLetters.Selection.all(), after, 1000));
  }

  /** Replays dead letters, and returns how many. */
  public long replay(DeadLetters.Selection selection) {
    // Commits are held while the letters are selected. The clock stands still here, so the new
    // letter of a step that fails again would otherwise be selected too.
    boolean committing = cluster.committing;
    holdCommits();
    long count = deadLetterQueries.replay(selection).join();
    cluster.committing = committing;
    settle();
    return count;
  }

  /** Discards dead letters, and returns how many. */
  public long discard(DeadLetters.Selection selection) {
    return deadLetterQueries.discard(selection).join();
  }

  public Instant now() {
    return Instant.ofEpochMilli(workers.now());
  }

  /** Moves the clock, stopping on the way for each timer, retry, timeout and deadline. */
  public void advance(Duration time) {
    long end = workers.now() + time.toMillis();
    settle();
    while (workers.now() < end) {
      workers.moveTo(Math.max(Math.min(end, cluster.nextDue()), workers.now()));
      settle();
    }
  }

  /**
   * Stops committing. Until {@link #commit} or {@link #restart}, the sets go on working, but
   * neither the test nor another set sees what they write.
   *
   * <pre>{@code
   * tester.holdCommits();
   * tester.send(ORDERS, "a-1", order); // The call is made.
   * tester.restart(); // The call is made again, with the same idempotency key.
   * }</pre>
   */
  public void holdCommits() {
    cluster.committing = false;
  }

  /** Commits what {@link #holdCommits} has held back, and commits at once from now on. */
  public void commit() {
    cluster.committing = true;
    settle();
  }

  /**
   * Simulates a crash, in which every set loses everything but its committed store. Calls in flight
   * are made again, and input whose commit was held back is processed again. From then on, work is
   * committed at once.
   */
  public void restart() {
    cluster.crash();
    commit();
  }

  /** Processes the results of the futures that have completed, and everything that they cause. */
  public void settle() {
    cluster.settle();
  }

  @Override
  public void close() {
    cluster.close();
  }

  private static <T> List<T> all(Function<String, CompletableFuture<Page<T>>> pages) {
    List<T> items = new ArrayList<>();
    for (Optional<String> next = Optional.of(""); next.isPresent(); ) {
      Page<T> page = pages.apply(next.get()).join();
      items.addAll(page.items());
      next = page.next();
    }
    return items;
  }
}
