package dev.penstock.pipe.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.DeadLetters;
import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Jobs;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipeSpace;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.SetInstance;
import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.calls.Callbacks;
import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.cluster.HostSettings;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.cluster.Namespace;
import dev.penstock.pipe.internal.cluster.RecordSender;
import dev.penstock.pipe.internal.cluster.TopicFollower;
import dev.penstock.pipe.internal.cluster.UserSettings;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.jobs.JobTracker;
import dev.penstock.pipe.internal.jobs.JobTrackers;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.query.ClusterAccess;
import dev.penstock.pipe.internal.query.DeadLetterQueries;
import dev.penstock.pipe.internal.query.QueryRouter;
import dev.penstock.pipe.internal.query.StoreQueries;
import dev.penstock.pipe.internal.registry.HeartbeatSender;
import dev.penstock.pipe.internal.registry.LoadBalancer;
import dev.penstock.pipe.internal.registry.Registry;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.ControlRecords;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.RecordLineage;
import dev.penstock.pipe.internal.step.Router;
import dev.penstock.pipe.internal.streams.SetRunner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs pipelines on a Kafka cluster. It creates the clients, threads and sets, and closes them in
 * reverse order.
 */
public final class KafkaHost implements PipeHost {
  /**
   * This many records of the registry topic are read at the start. That is enough to hold the last
   * heartbeat of every set on many instances.
   */
  private static final int HEARTBEATS_READ_AT_START = 2000;

  private static final Logger LOG = LoggerFactory.getLogger(KafkaHost.class);
  private static final int QUERY_THREADS = 2;

  private final Namespace namespace;
  private final RecordSender sender;
  private final Deque<Runnable> closers;
  private final Registry registry = new Registry(System::currentTimeMillis);
  private final Map<String, SetRunner> runners = new ConcurrentHashMap<>();
  private final JobTrackers trackers;
  private final List<HeartbeatSender> heartbeatSenders = new CopyOnWriteArrayList<>();
  private final Router router;
  private final QueryRouter queryRouter;
  private final StoreQueries space;
  private final DeadLetterQueries deadLetters;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  private KafkaHost(
      HostSettings settings,
      List<Graph> graphs,
      String instance,
      Namespace namespace,
      RecordSender sender,
      Deque<Runnable> closers) {
    this.namespace = namespace;
    this.sender = sender;
    this.closers = closers;
    ExecutorService queries =
        Executors.newFixedThreadPool(QUERY_THREADS, ThreadWorkers.daemons("queries"));
    closers.push(queries::shutdown);
    this.queryRouter = new QueryRouter(runners, registry, instance, settings.peers, queries);
    Map<String, LoadBalancer> balancers = new HashMap<>();
    List<PipeSet> sets = Graph.setsOf(graphs);
    for (PipeSet set : sets) {
      balancers.put(
          set.inputTopic(namespace.name()), new LoadBalancer(() -> registry.of(set.id())));
    }
    this.router =
        new Router(
            namespace.name(),
            graphs,
            namespace::topic,
            topic -> {
              LoadBalancer balancer = balancers.get(topic);
              return balancer == null
                  ? OptionalInt.empty()
                  : balancer.choose(System.currentTimeMillis());
            });
    ClusterAccess cluster =
        new ClusterAccess(
            namespace.name(), router, sender::send, queryRouter, System::currentTimeMillis);
    this.trackers = new JobTrackers(graphs, cluster);
    this.space = new StoreQueries(sets, cluster);
    this.deadLetters = new DeadLetterQueries(sets, cluster);
  }

  public static PipeHost start(HostSettings settings, List<Graph> graphs) {
    List<PipeSet> hosted = hosted(settings.onlySets, graphs);
    String instance =
        Objects.requireNonNullElseGet(
            settings.instanceId, () -> UUID.randomUUID().toString().substring(0, 8));
    boolean hasDsl = Graph.setsOf(graphs).stream().anyMatch(set -> !set.streams().isEmpty());
    UserSettings user = new UserSettings(settings.kafka, settings.instanceId != null, hasDsl);
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      KafkaClients clients = new KafkaClients(user.honoured(), settings.namespace + "." + instance);
      closers.push(clients::close);
      Producer<byte[], byte[]> writer = clients.newWriter();
      RecordSender sender = new RecordSender(writer);
      closers.push(sender::close);
      Namespace namespace = Namespace.open(clients, writer, settings, user, graphs, closers);
      KafkaHost host = new KafkaHost(settings, graphs, instance, namespace, sender, closers);
      host.follow(clients, graphs);
      host.warnOfSpreadKeys(graphs);
      host.run(settings, user, instance, hosted, clients);
      return host;
    } catch (RuntimeException e) {
      closers.forEach(Runnable::run);
      throw e instanceof KafkaException
          ? new PipelineException("Cannot start: " + Failures.oneLine(e), e)
          : e;
    }
  }

  @Override
  public CompletableFuture<Void> ready() {
    return Callbacks.handOff(ready);
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return Callbacks.handOff(stopped);
  }

  @Override
  public <V> CompletableFuture<Void> send(Exchange<V> exchange, String key, V value) {
    try {
      Envelope envelope = Envelope.bare(key.getBytes(UTF_8), System.currentTimeMillis());
      return sender.send(router.address(exchange, value, envelope, RecordLineage.NONE, 0));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(
          Failures.isOutage(e) ? new UnavailableException(Failures.rootCause(e), e) : e);
    }
  }

  @Override
  public <I, R> Jobs<I, R> jobs(String pipeline, Class<I> inputType, Class<R> resultType) {
    return trackers.of(pipeline).typed(resultType);
  }

  @Override
  public Jobs<JsonNode, JsonNode> jsonJobs(String pipeline) {
    return trackers.of(pipeline).json();
  }

  @Override
  public PipeSpace space() {
    return space;
  }

  @Override
  public DeadLetters deadLetters() {
    return deadLetters;
  }

  @Override
  public List<SetInstance> registry() {
    return registry.instances();
  }

  @Override
  public int partitions() {
    return namespace.partitions();
  }

  @Override
  public UUID epoch() {
    return namespace.epoch();
  }

  @Override
  public byte[] answer(byte[] query) {
    try {
      return Codec.REPLY.write(queryRouter.answer(Codec.QUERY.read(query)));
    } catch (SerializationException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("This is not a query from another instance", e);
    }
  }

  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
    ready.completeExceptionally(new PipelineException("The host was closed before it was ready"));
    stopped.complete(null);
  }

  private static List<PipeSet> hosted(@Nullable Set<String> names, List<Graph> graphs) {
    List<PipeSet> all = Graph.setsOf(graphs);
    if (names == null) {
      return all;
    }
    for (String name : names) {
      if (all.stream().noneMatch(set -> name.equals(set.name()) || name.equals(set.toString()))) {
        throw new PipelineException("There is no set '" + name + "'. The sets are " + all);
      }
    }
    return all.stream()
        .filter(set -> names.contains(set.name()) || names.contains(set.toString()))
        .toList();
  }

  private void warnOfSpreadKeys(List<Graph> graphs) {
    if (Graph.setsOf(graphs).stream().anyMatch(set -> router.partitions(set) > 1)) {
      graphs.forEach(graph -> graph.warnings().forEach(LOG::warn));
    }
  }

  private void follow(KafkaClients clients, List<Graph> graphs) {
    List<TopicFollower.FollowedTopic> topics = new ArrayList<>();
    topics.add(
        new TopicFollower.FollowedTopic(
            Names.registry(namespace.name()),
            1,
            HEARTBEATS_READ_AT_START,
            record -> registry.accept(new String(record.key(), UTF_8), record.value())));
    for (PipeSet inlet : graphs.stream().flatMap(graph -> graph.inlet().stream()).toList()) {
      JobTracker tracker = trackers.of(inlet.pipeline());
      closers.push(tracker::close);
      topics.add(
          new TopicFollower.FollowedTopic(
              inlet.controlTopic(namespace.name()),
              partitions(),
              0,
              record -> {
                if (ControlRecords.JOB.equals(ControlRecords.subject(record.headers()))) {
                  tracker.onNotice(new String(record.key(), UTF_8), Codec.JOB.read(record.value()));
                }
              }));
    }
    TopicFollower follower = new TopicFollower(clients, topics);
    closers.push(follower::close);
    follower.start();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome is passed to ready or stopped.
  private void run(
      HostSettings settings,
      UserSettings user,
      String instance,
      List<PipeSet> hosted,
      KafkaClients clients) {
    ThreadWorkers workers = new ThreadWorkers();
    closers.push(workers::close);
    closers.push(this::stopSets);
    PeriodicTasks periodicTasks = new PeriodicTasks(clients.admin(), namespace.name());
    closers.push(periodicTasks::close);

    List<CompletableFuture<Void>> running = new ArrayList<>();
    SetContext.Host shared =
        new SetContext.Host(
            namespace.name(), epoch().toString(), router, workers, Math::random, settings.meters);
    for (PipeSet set : hosted) {
      SetRunner runner =
          new SetRunner(
              new SetContext(set, shared),
              user.honoured(),
              sender::send,
              instance,
              settings.instanceId);
      runners.put(set.id(), runner);
      HeartbeatSender heartbeats =
          new HeartbeatSender(runner, instance, settings.address, registry, sender);
      heartbeatSenders.add(heartbeats);
      running.add(runner.ready().thenRun(() -> heartbeats.sendIfDue(System.currentTimeMillis())));
      runner
          .failure()
          .whenCompleteAsync(
              (never, failure) -> {
                ready.completeExceptionally(failure);
                stopped.completeExceptionally(failure);
              },
              Callbacks.EXECUTOR);
      runner.start();
      periodicTasks.schedule(runner, heartbeats);
    }

    CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> ready.complete(null));
  }

  private void stopSets() {
    ThreadFactory threads = ThreadWorkers.daemons("closer");
    runners.values().stream()
        .map(
            runner ->
                CompletableFuture.runAsync(runner::close, task -> threads.newThread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    heartbeatSenders.forEach(heartbeats -> heartbeats.sendTombstone(System.currentTimeMillis()));
  }
}
