package dev.penstock.pipe.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.DeadLetter;
import dev.penstock.pipe.DeadLetters;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Jobs;
import dev.penstock.pipe.Page;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.jobs.JobTracker;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.query.DeadLetterQueries;
import dev.penstock.pipe.internal.query.StoreCatalog;
import dev.penstock.pipe.internal.query.StoreQueries;
import dev.penstock.pipe.internal.query.StoreReplies;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Router;
import dev.penstock.pipe.internal.step.TopicLimits;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;

/**
 * Runs all the sets of some pipelines on the test's thread, with one partition and a clock that the
 * test moves. Each method returns once nothing more can happen at the current time.
 *
 * <pre>{@code
 * try (PipelineTester tester = PipelineTester.of(pipeline)) {
 *   tester.send(ORDERS, "a-1", order);
 *   tester.advance(ofMinutes(5));
 *   assertThat(tester.read(QUOTES)).hasSize(1);
 * }
 * }</pre>
 *
 * <p>Blocking calls run on the test's thread too, so they never time out. To test a slow call, use
 * {@code ioAsync} with a future that the test completes, and then {@link #settle}. There is no
 * gate.
 */
public final class PipelineTester implements AutoCloseable {
  private static final String NAMESPACE = "test";
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final ManualWorkers workers = new ManualWorkers(START);
  private final Router router =
      new Router(
          NAMESPACE,
          topic -> new TopicLimits(1, TopicLimits.MAX_BYTES, false),
          topic -> OptionalInt.empty());
  private final Map<String, DrivenSet> sets = new LinkedHashMap<>();
  private final Map<String, JobTracker> trackers = new HashMap<>();
  private final Map<String, List<OutgoingRecord>> unread = new HashMap<>();
  private final StoreQueries space;
  private final DeadLetterQueries letters;

  private PipelineTester(List<Graph> graphs) {
    DoubleSupplier jitter = new Random(0)::nextDouble;
    for (Graph graph : graphs) {
      for (PipeSet set : graph.sets()) {
        SetContext context =
            SetContext.of(
                set, NAMESPACE, "test", router, workers, jitter, new SimpleMeterRegistry());
        sets.put(set.toString(), new DrivenSet(context));
      }
      graph
          .inlet()
          .map(set -> new JobTracker(set, NAMESPACE, 1, this::deliver, this::answer, workers::now))
          .ifPresent(tracker -> trackers.put(graph.name(), tracker));
    }
    StoreCatalog catalog = new StoreCatalog(NAMESPACE, graphs);
    this.space = new StoreQueries(catalog, this::answer, set -> 1);
    this.letters =
        new DeadLetterQueries(
            graphs,
            catalog,
            this::answer,
            set -> 1,
            (set, partition, order) ->
                deliver(
                    ControlRecords.letterOrder(
                        set.controlTopic(NAMESPACE), 0, order, workers.now())),
            workers::now);
  }

  public static PipelineTester of(Pipeline... pipelines) {
    return new PipelineTester(Graph.of(List.of(pipelines)));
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
    deliver(router.address(target, value, envelope, RecordLineage.NONE, 0)).join();
  }

  /** Returns what the pipelines have written to a topic or an exchange since it was last read. */
  public <V> List<Received<V>> read(Target<V> target) {
    String topic = target.topicIn(NAMESPACE);
    List<Received<V>> records = new ArrayList<>();
    for (OutgoingRecord record :
        Objects.requireNonNullElse(unread.remove(topic), List.<OutgoingRecord>of())) {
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
    return jobs(pipeline, Object.class).submit(input).join();
  }

  /**
   * Returns a job as it stands.
   *
   * @throws NoSuchElementException if it is unknown or has expired
   */
  public <R> Job<R> job(String pipeline, String id, Class<R> resultType) {
    return jobs(pipeline, resultType)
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
    return all(after -> letters.list(DeadLetters.Selection.all(), after, 1000));
  }

  /** Replays dead letters, and returns how many. */
  public long replay(DeadLetters.Selection selection) {
    return letters.replay(selection).join();
  }

  /** Discards dead letters, and returns how many. */
  public long discard(DeadLetters.Selection selection) {
    return letters.discard(selection).join();
  }

  public Instant now() {
    return Instant.ofEpochMilli(workers.now());
  }

  /** Moves the clock, stopping on the way for each timer, retry, timeout and deadline. */
  public void advance(Duration time) {
    long end = workers.now() + time.toMillis();
    settle();
    while (workers.now() < end) {
      long next = Math.min(end, workers.nextAlarm());
      for (DrivenSet set : sets.values()) {
        next = Math.min(next, set.wakeAt(workers.now()));
      }
      workers.moveTo(Math.max(next, workers.now()));
      settle();
    }
  }

  /** Has every set lose all but its store, as in a crash. Calls in flight are made again. */
  public void restart() {
    sets.values().forEach(DrivenSet::restart);
    settle();
  }

  /** Takes in the futures that have completed, and runs all that follows from them. */
  public void settle() {
    for (boolean moved = true; moved; ) {
      moved = workers.runDue();
      for (DrivenSet set : sets.values()) {
        if (set.wakeAt(workers.now()) <= workers.now()) {
          set.work();
          moved = true;
        }
        for (OutgoingRecord record : set.drain()) {
          unread.computeIfAbsent(record.topic(), topic -> new ArrayList<>()).add(record);
          sets.values().stream()
              .filter(other -> !other.equals(set) && other.reads(record.topic()))
              .forEach(other -> other.deliver(record));
          moved = true;
        }
      }
    }
  }

  @Override
  public void close() {
    sets.values().forEach(DrivenSet::close);
  }

  private <R> Jobs<Object, R> jobs(String pipeline, Class<R> resultType) {
    JobTracker tracker = trackers.get(pipeline);
    if (tracker == null) {
      throw new IllegalArgumentException("There is no pipeline '" + pipeline + "' that takes jobs");
    }
    return tracker.typed(resultType);
  }

  private CompletableFuture<Void> deliver(OutgoingRecord record) {
    List<DrivenSet> readers =
        sets.values().stream().filter(set -> set.reads(record.topic())).toList();
    if (readers.isEmpty()) {
      throw new IllegalArgumentException("No set reads " + record.topic());
    }
    readers.forEach(set -> set.deliver(record));
    settle();
    return CompletableFuture.completedFuture(null);
  }

  private CompletableFuture<StoreReply> answer(StoreQuery query) {
    DrivenSet set = requireNonNull(sets.get(query.getPipeline() + "." + query.getPipeSet()));
    return CompletableFuture.completedFuture(StoreReplies.from(set.store(), query, false));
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
