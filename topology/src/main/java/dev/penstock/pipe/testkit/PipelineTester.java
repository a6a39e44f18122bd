package dev.penstock.pipe.testkit;

import dev.penstock.pipe.CallSchedule;
import dev.penstock.pipe.DeadLetter;
import dev.penstock.pipe.DeadLetters;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Page;
import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Table;
import dev.penstock.pipe.TableAccess;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.Topic;
import dev.penstock.pipe.View;
import dev.penstock.pipe.internal.calls.ManualWorkers;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.host.KafkaVersion;
import dev.penstock.pipe.internal.jobs.JobTrackers;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.query.DeadLetterQueries;
import dev.penstock.pipe.internal.query.KnownSet;
import dev.penstock.pipe.internal.query.StoreQueries;
import dev.penstock.pipe.internal.repeat.ScheduleQueries;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.tables.TableClient;
import dev.penstock.pipe.internal.views.ViewQueries;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;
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
  final ManualWorkers workers;
  private final JobTrackers trackers;
  private final StoreQueries space;
  private final DeadLetterQueries deadLetterQueries;

  private final List<PipeSet> sets;
  private final ClusterAccess access;

  private PipelineTester(int partitions, List<Graph> graphs, ObservationRegistry observations) {
    this.cluster = new TestCluster(partitions, graphs, observations);
    this.sets = Graph.setsOf(graphs);
    this.workers = cluster.workers;
    graphs.forEach(graph -> graph.warnings().forEach(LOG::warn));
    this.access =
        new ClusterAccess(
            TestCluster.NAMESPACE, cluster.router, cluster::send, cluster::answer, workers::now);
    this.trackers = new JobTrackers(graphs, access);
    this.space = new StoreQueries(sets, access);
    this.deadLetterQueries = new DeadLetterQueries(KnownSet.of(sets, access), access);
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
    return observed(ObservationRegistry.NOOP, partitions, pipelines);
  }

  /** Works like {@link #withPartitions}, and makes an observation of each call in this registry. */
  public static PipelineTester observed(
      ObservationRegistry observations, int partitions, Pipeline... pipelines) {
    if (partitions < 1) {
      throw new IllegalArgumentException("There must be at least one partition");
    }
    KafkaVersion.check();
    return new PipelineTester(partitions, Pipeline.graphsOf(List.of(pipelines)), observations);
  }

  /**
   * Writes a record to a topic or an exchange, stamped with the current time. A null value is a
   * tombstone. To feed a {@link Topic#matching pattern}, name a topic that matches it.
   */
  public <V> void send(Target<V> target, String key, @Nullable V value) {
    send(target, key, value, Map.of());
  }

  public <V> void send(
      Target<V> target, String key, @Nullable V value, Map<String, byte[]> headers) {
    send(target, Serdes.String(), key, value, headers);
  }

  /** Writes a record whose key is not text. */
  public <K, V> void send(Target<V> target, Serde<K> keySerde, K key, @Nullable V value) {
    send(target, keySerde, key, value, Map.of());
  }

  public <K, V> void send(
      Target<V> target, Serde<K> keySerde, K key, @Nullable V value, Map<String, byte[]> headers) {
    join(access.send(target, keySerde, key, value, headers));
  }

  /** Sets a row of a table, or deletes it if the value is null. */
  public <K, V> void put(Table<K, V> table, K key, @Nullable V value) {
    send(table.topic(), table.keySerde(), key, value);
  }

  /** Returns access to a table. Its futures are complete when they are returned. */
  public <K, V> TableAccess<K, V> table(Table<K, V> table) {
    return new TableClient<>(table, sets, cluster.tables, access);
  }

  /** Returns what the pipelines have written to a topic or an exchange since it was last read. */
  public <V> List<Received<V>> read(Target<V> target) {
    return read(target, Serdes.ByteArray()).stream().map(record -> record.value).toList();
  }

  /** Works like {@link #read(Target)}, and gives each record with its key as a serde reads it. */
  public <K, V> List<KeyValue<K, Received<V>>> read(Target<V> target, Serde<K> keySerde) {
    String topic = cluster.router.topicOf(target);
    List<KeyValue<K, Received<V>>> records = new ArrayList<>();
    for (OutgoingRecord record : cluster.take(topic)) {
      Envelope envelope =
          new Envelope(record.key(), record.time(), record.headers(), RecordLineage.NONE);
      byte[] bytes = record.bytes();
      V value =
          bytes == null
              ? null
              : target
                  .serde()
                  .deserializer()
                  .deserialize(topic, record.toProducerRecord().headers(), bytes);
      records.add(
          KeyValue.pair(
              keySerde.deserializer().deserialize(topic, record.key()),
              new Received<>(envelope.key(), value, envelope.timestamp(), envelope.headers())));
    }
    return records;
  }

  /** Returns the schedule of a repeating pipe, as {@link PipeHost#schedule} does. */
  public CallSchedule schedule(String pipe) {
    return ScheduleQueries.of(pipe(pipe).name(), sets, access);
  }

  /** Asks every partition of a view, as {@link PipeHost#ask} does. */
  public <Q, A> List<A> ask(View<?, Q, A> view, Q query) {
    return join(ViewQueries.ask(view, query, sets, access));
  }

  /**
   * Returns the control of a call pipe. After a change, {@link #settle} lets the pipe act on it.
   */
  public PipeControl pipe(String name) {
    return cluster.controls.find(name);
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
   * Sets the clock forward or back with no time passing, as a lasting step of the {@link
   * dev.penstock.pipe.HostClock} does. The sets then go on as after a {@link #restart}.
   */
  public void stepClock(Duration step) {
    workers.jump(step.toMillis());
    restart();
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

  /** Returns the result of a complete future, or throws its failure as it is. */
  private static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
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
