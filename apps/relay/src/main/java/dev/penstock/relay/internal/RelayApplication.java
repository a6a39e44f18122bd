package dev.penstock.relay.internal;

import com.google.common.io.Resources;
import dev.penstock.node.Application;
import dev.penstock.node.Failure;
import dev.penstock.node.NodeContext;
import dev.penstock.node.Setting;
import dev.penstock.node.Settings;
import dev.penstock.node.Setup;
import dev.penstock.pipe.Pipeline;
import dev.penstock.relay.ChannelProvider;
import dev.penstock.relay.Channels;
import dev.penstock.relay.internal.channel.ChannelPartitions;
import dev.penstock.relay.internal.fanout.ConnectionLimits;
import dev.penstock.relay.internal.fanout.Fanout;
import dev.penstock.relay.internal.http.ChannelRoutes;
import dev.penstock.relay.internal.http.SubscribeRoutes;
import dev.penstock.relay.internal.kafka.ChannelConsumer;
import dev.penstock.relay.internal.kafka.Publisher;
import dev.penstock.relay.internal.resp.RespServer;
import dev.penstock.relay.internal.sequence.ChannelRules;
import dev.penstock.relay.internal.sequence.ChannelTopics;
import dev.penstock.relay.internal.sequence.Sequencer;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the relay together on a node. */
public final class RelayApplication implements Application {
  private static final Logger LOG = LoggerFactory.getLogger(RelayApplication.class);

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private @Nullable Fanout running;
  private int respPort;

  @Override
  public String name() {
    return Channels.APPLICATION;
  }

  @Override
  public List<Setting<?>> settings() {
    return RelaySettings.ALL;
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    ChannelRules rules = rules(setup);
    return List.of(
        Sequencer.pipeline(
            rules, topics(rules, setup), setup.settings().get(RelaySettings.CHANNEL_EXPIRY)));
  }

  @Override
  public void start(NodeContext node) {
    Settings settings = node.settings();
    ChannelRules rules = rules(node);
    ChannelTopics topics = topics(rules, node);
    ChannelPartitions partitions =
        new ChannelPartitions(
            node.pipes().epoch().toString(), topics.names(), node.pipes().partitions());
    Fanout fanout =
        new Fanout(
            new ConnectionLimits(
                settings.get(RelaySettings.MAX_CONNECTIONS),
                settings.get(RelaySettings.MAX_SUBSCRIPTIONS),
                settings.get(RelaySettings.SUBSCRIBER_BUFFER) << 20),
            node.meters());
    closers.push(fanout::close);
    Publisher publisher = new Publisher(node.pipes(), rules, node.meters());

    RespServer resp = new RespServer(node, fanout, publisher);
    closers.push(resp::close);
    int port = settings.get(RelaySettings.RESP_PORT);
    try {
      respPort = resp.listen(port);
    } catch (CompletionException e) {
      throw Failure.cannotListen(node.bindAddress(), port, RelaySettings.RESP_PORT, e);
    }
    new ChannelRoutes(fanout, partitions, rules, publisher).addTo(node.routes());
    new SubscribeRoutes(fanout, partitions, rules, settings.get(RelaySettings.HEARTBEAT))
        .addTo(node.routes());

    ChannelConsumer consumer = new ChannelConsumer(node, partitions, topics, fanout, publisher);
    closers.push(consumer::close);
    consumer.start(node.folder(this), rules::visibleSize);
    running = fanout;
    LOG.info("Redis clients can connect to port {}", respPort);
  }

  /** Returns the port that Redis clients connect to, once started. */
  public int respPort() {
    return respPort;
  }

  @Override
  public boolean isReady() {
    return running != null && running.isOpen();
  }

  @Override
  public Optional<URL> openApi() {
    return Optional.of(Resources.getResource(ChannelRoutes.class, "openapi.yaml"));
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private static ChannelRules rules(Setup setup) {
    return new ChannelRules(
        setup.installed(ChannelProvider.class).stream()
            .flatMap(provider -> provider.channels().stream())
            .toList(),
        setup.settings().get(RelaySettings.HISTORY));
  }

  private static ChannelTopics topics(ChannelRules rules, Setup setup) {
    return new ChannelTopics(
        rules, setup.settings().get(RelaySettings.RETENTION), setup::publicSerde);
  }
}
