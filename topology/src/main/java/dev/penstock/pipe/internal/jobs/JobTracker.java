package dev.penstock.pipe.internal.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Jobs;
import dev.penstock.pipe.Replies;
import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.calls.Callbacks;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.kinds.OutletDefinition;
import dev.penstock.pipe.internal.pipes.JobStore;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.query.JsonViews;
import dev.penstock.pipe.internal.query.StorePartition;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Router;
import dev.penstock.pipe.internal.step.TopicLimits;
import dev.penstock.pipe.internal.step.ValueFormat;
import dev.penstock.schemas.pipe.JobEntry;
import dev.penstock.schemas.pipe.JobState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;

/**
 * Submits the jobs of one pipeline, and finds out how they end. Thread-safe.
 *
 * <p>A <i>notice</i> is a record on the inlet's control topic which says that a job's state has
 * changed. The inlet's {@link JobStore} keeps the state, but every instance also reads the notices
 * itself, so that it learns of an ended job without a query.
 */
public final class JobTracker {
  private static final Duration NOTICES_ARE_KEPT = Duration.ofMinutes(1);

  /**
   * How often the job store is asked about a job that is awaited, in case its notice was missed.
   */
  private static final Duration RECHECK = Duration.ofSeconds(2);

  private final PipeSet set;
  private final Input.Inlet inlet;
  private final ClusterAccess cluster;
  private final ValueFormat<?> results;
  private final RecentJobs recent;
  private final Replies<String, JobEntry> awaited = new Replies<>();

  private volatile boolean closed;

  public JobTracker(PipeSet set, ClusterAccess cluster) {
    this.set = set;
    this.inlet = (Input.Inlet) set.input();
    this.cluster = cluster;
    this.results = OutletDefinition.resultFormat(set.graph(), cluster.namespace());
    this.recent =
        new RecentJobs(Math.min(NOTICES_ARE_KEPT.toMillis(), inlet.retention().toMillis()));
  }

  public <I, R> Jobs<I, R> typed(Class<R> resultType) {
    return new View<>(inlet.type()::cast, resultType::cast);
  }

  public Jobs<JsonNode, JsonNode> json() {
    return new View<>(json -> JsonViews.read(json, inlet.type()), JsonViews::of);
  }

  /** Takes a notice from the control topic. */
  public void onNotice(String id, JobEntry notice) {
    recent.note(id, notice, cluster.clock().getAsLong());
    if (JobStore.ended(notice)) {
      awaited.deliver(id, notice);
    }
  }

  public void close() {
    closed = true;
    awaited.failAll(new UnavailableException("The host is closed"));
  }

  private CompletableFuture<Optional<JobEntry>> lookUp(String id) {
    int partition = Router.partitionOf(id.getBytes(UTF_8), cluster.router().partitions(set));
    return new StorePartition(set, partition, set.source().store(StoreKind.JOBS))
        .get(cluster.reader(), id.getBytes(UTF_8))
        .handle(
            (stored, failure) -> {
              long now = cluster.clock().getAsLong();
              Optional<JobEntry> recentNotice = recent.find(id, now);
              if (failure != null && recentNotice.isEmpty()) {
                throw new CompletionException(Failures.unwrap(failure));
              }
              Optional<JobEntry> inStore =
                  failure == null ? stored.map(Codec.JOB::read) : Optional.empty();
              return recentNotice
                  .filter(notice -> inStore.isEmpty() || JobStore.supersedes(notice, inStore.get()))
                  .or(() -> inStore)
                  .filter(entry -> entry.getExpires() == 0 || entry.getExpires() > now);
            });
  }

  /**
   * Sends a job, and then a notice that it is queued. The notice lets the job be found while the
   * inlet is still too busy to read it.
   */
  @SuppressWarnings("unchecked") // The input was cast to the inlet's type.
  private CompletableFuture<String> send(String id, Object input) {
    String topic = set.inputTopic(cluster.namespace());
    byte[] value = ((Serde<Object>) inlet.serde()).serializer().serialize(topic, input);
    TopicLimits.checkSize("a job", value.length, TopicLimits.MAX_BYTES);
    long now = cluster.clock().getAsLong();
    JobEntry queued = JobStore.entry(JobState.QUEUED);
    return cluster
        .sender()
        .apply(
            new OutgoingRecord(
                topic, OutgoingRecord.BY_KEY, id.getBytes(UTF_8), value, now, List.of()))
        .thenCompose(
            sent ->
                cluster
                    .sender()
                    .apply(
                        ControlRecords.jobNotice(
                            set.controlTopic(cluster.namespace()), id, queued, now)))
        .thenApply(
            sent -> {
              recent.note(id, queued, now);
              return id;
            });
  }

  private final class View<I, R> implements Jobs<I, R> {
    private final Function<I, Object> input;
    private final Function<Object, R> result;

    View(Function<I, Object> input, Function<Object, R> result) {
      this.input = input;
      this.result = result;
    }

    @Override
    public CompletableFuture<String> submit(I job) {
      return submitAs(UUID.randomUUID(), job);
    }

    @Override
    public CompletableFuture<String> submit(I job, String idempotencyKey) {
      return submitAs(
          UUID.nameUUIDFromBytes((set.pipeline() + "/" + idempotencyKey).getBytes(UTF_8)), job);
    }

    @Override
    public CompletableFuture<Optional<Job<R>>> find(String id) {
      return lookUp(id).thenApply(found -> found.map(entry -> describe(id, entry)));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback only tidies up.
    public CompletableFuture<Job<R>> await(String id) {
      if (closed) {
        return CompletableFuture.failedFuture(new UnavailableException("The host is closed"));
      }
      CompletableFuture<JobEntry> ended =
          awaited.expect(
              id, () -> lookUp(id).thenApply(found -> found.filter(JobStore::ended)), RECHECK);
      CompletableFuture<Job<R>> job =
          Callbacks.handOff(ended).thenApply(entry -> describe(id, entry));
      job.whenComplete((done, failure) -> ended.cancel(false));
      return job;
    }

    private CompletableFuture<String> submitAs(UUID id, I job) {
      return CompletableFuture.completedFuture(job)
          .thenCompose(value -> send(id.toString(), input.apply(value)));
    }

    private Job<R> describe(String id, JobEntry entry) {
      return new Job<>(
          id,
          JobStore.ended(entry) ? Job.Status.valueOf(entry.getState().name()) : Job.Status.RUNNING,
          Optional.ofNullable(entry.getResult())
              .map(bytes -> result.apply(results.read(Codec.bytes(bytes)))),
          Optional.ofNullable(entry.getCause()),
          entry.getMissing());
    }
  }
}
