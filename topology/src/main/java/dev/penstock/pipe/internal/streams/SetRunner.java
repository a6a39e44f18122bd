package dev.penstock.pipe.internal.streams;

import dev.penstock.pipe.HostClock;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.View;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.meters.SetMeters;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.query.StoreReplies;
import dev.penstock.pipe.internal.state.SortedEntries;
import dev.penstock.pipe.internal.state.StreamsEntries;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.task.SetProcessor;
import dev.penstock.pipe.internal.task.SetTopology;
import dev.penstock.pipe.internal.views.ViewFollower;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One set's Kafka Streams instance. Thread-safe. */
public final class SetRunner {
  private static final Logger LOG = LoggerFactory.getLogger(SetRunner.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(15);

  private final SetContext context;

  private final ThreadLocal<ThreadState<SetProcessor>> thread =
      ThreadLocal.withInitial(
          () ->
              new ThreadState<>(
                  new CommitPace(
                      context().set().commitGap(), context().host().workers()::isShortOfCpu),
                  this::committing));

  /** The partitions that run on this instance, and how far each of their input topics is read. */
  private final Set<Integer> owned = ConcurrentHashMap.newKeySet();

  private final Map<TopicPartition, InputProgress> progress = new ConcurrentHashMap<>();
  private final Map<String, ViewFollower> views = new ConcurrentHashMap<>();

  private final RestoreTracker restores;
  private final HeldPartitions held;
  private final RestartPolicy restartPolicy = new RestartPolicy();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> failure = new CompletableFuture<>();
  private final KafkaStreams streams;
  private volatile boolean closing;

  public SetRunner(
      SetContext context,
      Map<String, Object> kafka,
      Function<OutgoingRecord, CompletableFuture<Void>> sender,
      String instance,
      @Nullable String stableId) {
    this.context = context;

    this.restores = new RestoreTracker(context.meters().restoredRecords);
    this.held = new HeldPartitions(context.set().toString());
    // A set can be stuck before it starts, while it loads its tables.
    context
        .meters()
        .gauge(
            "penstock.set.stuck.partitions",
            "Partitions held up by an open transaction",
            held::count);
    this.streams =
        new KafkaStreams(
            SetTopology.build(context, new OwnedPartitions()),
            StreamsSettings.of(context, kafka, sender, instance, stableId),
            new GatedClients(
                thread::get,
                settings ->
                    new SetConsumer(settings, thread::get, context, progress, () -> closing)));
  }

  /** Starts the set and its views, unless it has been closed meanwhile. */
  public synchronized void start(KafkaClients clients, Path stateFolder) {
    if (closing) {
      return;
    }
    for (View<?, ?, ?> view : context.set().views()) {
      views.put(
          view.name(), new ViewFollower(view, context, this::partitions, clients, stateFolder));
    }
    streams.setGlobalStateRestoreListener(restores);
    streams.setStandbyUpdateListener(restores);
    streams.setStateListener((state, before) -> onState(state));
    streams.setUncaughtExceptionHandler(this::onCrash);
    SetMeters meters = context.meters();
    meters.gauge("penstock.set.lag", "Input that waits in Kafka", this::lag);
    meters.gauge(
        "penstock.set.paused.partitions", "Partitions paused by the gate", () -> paused().size());
    meters.gauge(
        "penstock.set.restoring.partitions", "Partitions being restored", restores.restoring::size);
    meters.gauge(
        "penstock.set.running",
        "1 while the set runs here, and is not rebalancing",
        () -> streams.state() == KafkaStreams.State.RUNNING ? 1 : 0);
    streams.start();
  }

  public SetContext context() {
    return context;
  }

  /** Completes when the set first runs. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  /** Fails if the set stops for good. */
  public CompletableFuture<Void> failure() {
    return failure;
  }

  public String state() {
    return streams.state().name().toLowerCase(Locale.ROOT);
  }

  public List<Integer> partitions() {
    return owned.stream().sorted().toList();
  }

  public List<Integer> standbyPartitions() {
    return restores.standbys.stream().sorted().toList();
  }

  public long lag() {
    return progress.values().stream().mapToLong(InputProgress::lag).sum();
  }

  public HeldPartitions held() {
    return held;
  }

  /** Returns the input partitions that this instance reads. */
  public Set<TopicPartition> inputs() {
    return Set.copyOf(progress.keySet());
  }

  /** Returns the input partitions whose lag is known only through {@link #noteEnd}. */
  public List<TopicPartition> paused() {
    return progress.entrySet().stream()
        .filter(entry -> entry.getValue().paused)
        .map(Map.Entry::getKey)
        .toList();
  }

  public void noteEnd(TopicPartition partition, long end) {
    InputProgress read = progress.get(partition);
    if (read != null) {
      read.knownEnd = end;
    }
  }

  /** Returns the committed contents of a partition, which may be a standby's. */
  public SortedEntries store(int partition) {
    return StreamsEntries.readOnly(
        streams.store(
            StoreQueryParameters.fromNameAndType(
                    Names.STATE, QueryableStoreTypes.<Bytes, byte[]>keyValueStore())
                .withPartition(partition)
                .enableStaleStores()));
  }

  private void committing(TopicPartition changelog, long end) {
    views.values().forEach(view -> view.committing(changelog, end));
  }

  /** Answers a query to a view of a partition that this instance owns. It may block. */
  public StoreReply askView(StoreQuery query) {
    ViewFollower view = views.get(query.getView());
    return view == null
        ? StoreReplies.unavailable(
            "its owner runs a version without the view '" + query.getView() + "'")
        : view.answer(query);
  }

  /** Commits, and leaves the group so that another instance takes over at once. */
  public synchronized void close() {
    closing = true;
    streams.close(
        CloseOptions.timeout(CLOSE_TIMEOUT)
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    views.values().forEach(ViewFollower::close);
    context.meters().close();
  }

  private void onState(KafkaStreams.State state) {
    if (state == KafkaStreams.State.RUNNING) {
      ready.complete(null);
    } else if (state == KafkaStreams.State.REBALANCING) {
      context.meters().rebalances.increment();
    } else if (state == KafkaStreams.State.ERROR) {
      failure.completeExceptionally(new PipelineException("Set " + context.set() + " has stopped"));
    }
  }

  private StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse onCrash(Throwable cause) {
    if (!closing && restartPolicy.shouldRestart(cause, HostClock.steadyMillis())) {
      LOG.warn("Set {} is starting again: {}", context.set(), Failures.rootCause(cause));
      return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    if (!closing) {
      String why =
          Failures.involves(cause, FencedInstanceIdException.class)
              ? "another instance has started with the same id"
              : Failures.rootCause(cause);
      failure.completeExceptionally(
          new PipelineException("Set " + context.set() + " has stopped: " + why, cause));
    }
    return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  private final class OwnedPartitions implements SetProcessor.Listener {
    @Override
    public void opened(SetProcessor processor) {
      thread.get().tasks.add(processor);
      owned.add(processor.partition());
      restores.standbys.remove(processor.partition());
    }

    @Override
    public void closed(SetProcessor processor) {
      thread.get().tasks.remove(processor);
      owned.remove(processor.partition());
      progress.keySet().removeIf(processor::reads);
    }
  }
}
