package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.Input;
import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.Shapes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.serialization.Serde;

/**
 * A named group of pipe sets. Each {@link #inlet}, {@link #from} and exchange begins a set, which
 * is one Streams topology and can be scaled by itself.
 *
 * <pre>{@code
 * Pipeline p = Pipeline.named("shipping");
 * p.from("orders", Topic.existing("orders", ORDER))
 *     .io("quote", CallPolicy.orderedByKey(ofSeconds(5)), (order, call) -> carrier.quote(order))
 *     .to(Topic.existing("quotes", QUOTE));
 * try (PipeHost host = p.start(properties)) { ... }
 * }</pre>
 *
 * <p>Names are lower-case letters, digits and hyphens, unique within the pipeline. Topics and
 * stores are named after them, so a pipe that is renamed needs {@link Flow#formerly(String)}.
 */
public final class Pipeline {

  private final Graph graph;

  private Pipeline(Graph graph) {
    this.graph = graph;
  }

  public static Pipeline named(String name) {
    return new Pipeline(new Graph(Names.check("pipeline", name)));
  }

  /**
   * Builds pipelines that are to run together. This is public only for the test kit, and what it
   * returns is not part of the API.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc allows @hidden on a method.
  public static List<Graph> graphsOf(List<Pipeline> pipelines) {
    Set<String> names = new HashSet<>();
    for (Pipeline pipeline : pipelines) {
      if (!names.add(pipeline.name())) {
        throw new PipelineException("Two pipelines are named '" + pipeline.name() + "'");
      }
    }
    return pipelines.stream().map(pipeline -> pipeline.graph.seal()).toList();
  }

  public String name() {
    return graph.name();
  }

  /**
   * Begins the set that takes this pipeline's {@link Jobs}, and remembers each for a day. A
   * record's key is its job's id.
   *
   * @param type what a job submitted as JSON is read into
   */
  public <V> Flow<V> inlet(String name, Class<V> type, Serde<V> serde) {
    return inlet(name, type, serde, Duration.ofDays(1));
  }

  /**
   * Works like {@link #inlet(String, Class, Serde)}, but keeps each result for {@code retention}.
   */
  public <V> Flow<V> inlet(String name, Class<V> type, Serde<V> serde, Duration retention) {
    Names.needSerde(name, serde);
    return new Flow<>(
        graph, graph.begin(name, new Input.Inlet(type, serde, retention)), serde, false);
  }

  /**
   * Begins a set that reads a topic, at first from its {@link Topic#startingAt start position}.
   * Keys, headers and timestamps are kept. Tombstones are skipped, unless the topic is {@link
   * Topic#keepingTombstones keeping them}.
   */
  public <V> Flow<V> from(String name, Topic<V> topic) {
    return new Flow<>(
        graph,
        graph.begin(name, new Input.FromTopic(topic)),
        topic.serde(),
        topic.keepsTombstones());
  }

  /** Begins the set that reads an exchange to which this pipeline's own pipes send. */
  public <V> Flow<V> read(Exchange<V> exchange) {
    return begin(new Input.FromExchange(exchange, false), exchange);
  }

  /**
   * Works like {@link #read}, for an exchange that other pipelines or {@link PipeHost#send} write
   * to.
   */
  public <V> Flow<V> readShared(Exchange<V> exchange) {
    return begin(new Input.FromExchange(exchange, true), exchange);
  }

  /** Keeps a view of a store beside each of its partitions, for {@link PipeHost#ask}. */
  public Pipeline view(View<?, ?, ?> view) {
    graph.addView(view);
    return this;
  }

  /**
   * Discards each dead letter once it is this old, and says so in the log. By default, letters stay
   * until they are replayed or discarded.
   */
  public Pipeline expireDeadLettersAfter(Duration retention) {
    graph.expireDeadLettersAfter(Names.checkRetention("dead letters", retention));
    return this;
  }

  /**
   * Lets this pipeline start although a pipe, set or store of that name is gone and has left work
   * or data behind. What it left is ignored, and is not deleted. The call can be removed once every
   * instance runs this version.
   */
  public Pipeline abandon(String formerName) {
    graph.abandon(formerName);
    return this;
  }

  /**
   * Checks the pipeline and closes it to changes. Starting it does this too.
   *
   * @throws PipelineException naming the pipe at fault
   */
  public Pipeline build() {
    graph.seal();
    return this;
  }

  /**
   * Runs every set of this pipeline in this process.
   *
   * @param kafka client and Streams settings, as for {@link HostOptions#of}
   */
  public PipeHost start(Properties kafka) {
    return PipeHost.start(HostOptions.of(kafka), List.of(this));
  }

  /** Returns the sets and pipes, and the links between them. */
  public List<SetShape> describe() {
    return Shapes.of(graph.seal());
  }

  private <V> Flow<V> begin(Input input, Exchange<V> exchange) {
    if (!exchange.pipeline().equals(name())) {
      throw graph.mistake(exchange.name(), "is an exchange of pipeline " + exchange.pipeline());
    }
    return new Flow<>(graph, graph.begin(exchange.name(), input), exchange.serde(), false);
  }
}
