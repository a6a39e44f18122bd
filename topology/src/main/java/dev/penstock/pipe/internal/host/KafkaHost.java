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
import dev.penstock.pipe.internal.calls.ThreadWorkers;
import dev.penstock.pipe.internal.cluster.Cluster;
import dev.penstock.pipe.internal.cluster.Follower;
import dev.penstock.pipe.internal.cluster.HostSettings;
import dev.penstock.pipe.internal.cluster.Namespace;
import dev.penstock.pipe.internal.cluster.Sender;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.jobs.JobDesk;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.query.Catalog;
import dev.penstock.pipe.internal.query.ExceptionLog;
import dev.penstock.pipe.internal.query.Owners;
import dev.penstock.pipe.internal.query.Space;
import dev.penstock.pipe.internal.registry.Balancer;
import dev.penstock.pipe.internal.registry.Pulse;
import dev.penstock.pipe.internal.registry.Registry;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.step.Control;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.Router;
import dev.penstock.pipe.internal.step.Trail;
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
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Pipelines on a cluster. It owns the clients and threads, and joins the parts together. */
public final class KafkaHost implements PipeHost {
  /** Enough to hold the last heartbeat of every set on a good many instances. */
  private static final int HEARTBEATS_READ_AT_START = 2000;

  private static final int QUERY_THREADS = 2;

  private final Namespace namespace;
  private final Sender sender;
  private final Deque<Runnable> closers;
  private final Registry registry = new Registry(System::currentTimeMillis);
  private final Map<String, SetRunner> runners = new ConcurrentHashMap<>();
  private final Map<String, JobDesk> desks = new HashMap<>();
  private final List<Pulse> pulses = new CopyOnWriteArrayList<>();
  private final Router router;
  private final Owners owners;
  private final Space space;
  private final ExceptionLog deadLetters;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  private KafkaHost(
      HostSettings settings,
      List<Graph> graphs,
      String instance,
      Namespace namespace,
      Sender sender,
      Deque<Runnable> closers) {
    this.namespace = namespace;
    this.sender = sender;
    this.closers = closers;
    ExecutorService queries =
        Executors.newFixedThreadPool(QUERY_THREADS, ThreadWorkers.daemons("queries"));
    closers.push(queries::shutdown);
    this.owners = new Owners(runners, registry, instance, settings.peers, queries);
    Map<String, Balancer> balancers = new HashMap<>();
    for (Graph graph : graphs) {
      for (PipeSet set : graph.sets()) {
        balancers.put(
            set.inputTopic(namespace.name()),
            new Balancer(() -> registry.of(set.pipeline(), set.name())));
      }
      graph
          .inlet()
          .map(
              set ->
                  new JobDesk(
                      set,
                      namespace.name(),
                      namespace.partitions(),
                      sender::send,
                      owners,
                      System::currentTimeMillis))
          .ifPresent(desk -> desks.put(graph.name(), desk));
    }
    this.router =
        new Router(
            namespace.name(),
            namespace::topic,
            topic -> {
              Balancer balancer = balancers.get(topic);
              return balancer == null
                  ? OptionalInt.empty()
                  : balancer.choose(System.currentTimeMillis());
            });
    Catalog catalog = new Catalog(namespace.name(), graphs);
    ToIntFunction<PipeSet> partitions = set -> router.partitions(set.inputTopic(namespace.name()));
    this.space = new Space(catalog, owners, partitions);
    this.deadLetters =
        new ExceptionLog(
            graphs,
            catalog,
            owners,
            partitions,
            (set, partition, order) ->
                sender.send(
                    Control.letterOrder(
                        set.controlTopic(namespace.name()),
                        partition,
                        order,
                        System.currentTimeMillis())),
            System::currentTimeMillis);
  }

  public static PipeHost start(HostSettings settings, List<Graph> graphs) {
    List<PipeSet> hosted = hosted(settings.onlySets, graphs);
    String instance =
        Objects.requireNonNullElseGet(
            settings.instanceId, () -> UUID.randomUUID().toString().substring(0, 8));
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      Cluster cluster = new Cluster(settings.kafka, settings.namespace + "." + instance);
      closers.push(cluster::close);
      Producer<byte[], byte[]> writer = cluster.newWriter();
      Sender sender = new Sender(writer);
      closers.push(sender::close);
      Namespace namespace = Namespace.open(cluster, writer, settings, graphs);
      KafkaHost host = new KafkaHost(settings, graphs, instance, namespace, sender, closers);
      host.follow(cluster, graphs);
      host.run(settings, instance, hosted, cluster);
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
    return ready.copy();
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  @Override
  public <V> CompletableFuture<Void> send(Exchange<V> exchange, String key, V value) {
    try {
      Envelope envelope = Envelope.bare(key.getBytes(UTF_8), System.currentTimeMillis());
      return sender.send(router.address(exchange, value, envelope, Trail.NONE, 0));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(
          Failures.isOutage(e) ? new UnavailableException(Failures.rootCause(e), e) : e);
    }
  }

  @Override
  public <I, R> Jobs<I, R> jobs(String pipeline, Class<I> inputType, Class<R> resultType) {
    return desk(pipeline).typed(resultType);
  }

  @Override
  public Jobs<JsonNode, JsonNode> jsonJobs(String pipeline) {
    return desk(pipeline).json();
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
      return Codec.REPLY.write(owners.answer(Codec.QUERY.read(query)));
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
    List<PipeSet> all = graphs.stream().flatMap(graph -> graph.sets().stream()).toList();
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

  private JobDesk desk(String pipeline) {
    JobDesk desk = desks.get(pipeline);
    if (desk == null) {
      throw new IllegalArgumentException("There is no pipeline '" + pipeline + "' that takes jobs");
    }
    return desk;
  }

  private void follow(Cluster cluster, List<Graph> graphs) {
    List<Follower.Feed> feeds = new ArrayList<>();
    feeds.add(
        new Follower.Feed(
            Names.registry(namespace.name()),
            1,
            HEARTBEATS_READ_AT_START,
            record -> registry.accept(new String(record.key(), UTF_8), record.value())));
    for (PipeSet inlet : graphs.stream().flatMap(graph -> graph.inlet().stream()).toList()) {
      JobDesk desk = desk(inlet.pipeline());
      closers.push(desk::close);
      feeds.add(
          new Follower.Feed(
              inlet.controlTopic(namespace.name()),
              partitions(),
              0,
              record -> {
                if (Control.JOB.equals(Control.subject(record.headers()))) {
                  desk.hear(new String(record.key(), UTF_8), Codec.JOB.read(record.value()));
                }
              }));
    }
    Follower follower = new Follower(cluster, feeds);
    closers.push(follower::close);
    follower.start();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome is passed to ready or stopped.
  private void run(HostSettings settings, String instance, List<PipeSet> hosted, Cluster cluster) {
    ThreadWorkers workers = new ThreadWorkers();
    closers.push(workers::close);
    closers.push(this::stopSets);
    Chores chores = new Chores(cluster.admin(), namespace.name());
    closers.push(chores::close);
    desks.values().forEach(chores::serve);
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (PipeSet set : hosted) {
      SetContext context =
          SetContext.of(
              set,
              namespace.name(),
              epoch().toString(),
              router,
              workers,
              Math::random,
              settings.meters);
      SetRunner runner = new SetRunner(context, settings.kafka, instance, settings.instanceId);
      runners.put(set.toString(), runner);
      Pulse pulse = new Pulse(runner, instance, settings.address, registry, sender);
      pulses.add(pulse);
      running.add(runner.ready().thenRun(() -> pulse.beat(System.currentTimeMillis())));
      runner
          .failure()
          .whenComplete(
              (never, failure) -> {
                ready.completeExceptionally(failure);
                stopped.completeExceptionally(failure);
              });
      runner.start();
      chores.serve(runner, pulse);
    }
    // Callers' callbacks must not run on a stream thread.
    CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
        .thenRunAsync(() -> ready.complete(null));
  }

  private void stopSets() {
    ThreadFactory threads = ThreadWorkers.daemons("closer");
    runners.values().stream()
        .map(
            runner ->
                CompletableFuture.runAsync(runner::close, task -> threads.newThread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    pulses.forEach(pulse -> pulse.farewell(System.currentTimeMillis()));
  }
}
