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
import dev.penstock.relay.internal.channel.Lanes;
import dev.penstock.relay.internal.fanout.Capacity;
import dev.penstock.relay.internal.fanout.Fanout;
import dev.penstock.relay.internal.http.ChannelRoutes;
import dev.penstock.relay.internal.http.Streams;
import dev.penstock.relay.internal.kafka.Follower;
import dev.penstock.relay.internal.kafka.Publisher;
import dev.penstock.relay.internal.resp.RespServer;
import dev.penstock.relay.internal.sequence.Catalog;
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
    Catalog catalog = catalog(setup);
    return List.of(
        Sequencer.pipeline(
            catalog, topics(catalog, setup), setup.settings().get(RelaySettings.CHANNEL_EXPIRY)));
  }

  @Override
  public void start(NodeContext node) {
    Settings settings = node.settings();
    Catalog catalog = catalog(node);
    ChannelTopics topics = topics(catalog, node);
    Lanes lanes =
        new Lanes(node.pipes().epoch().toString(), topics.names(), node.pipes().partitions());
    Fanout fanout =
        new Fanout(
            new Capacity(
                settings.get(RelaySettings.MAX_CONNECTIONS),
                settings.get(RelaySettings.MAX_SUBSCRIPTIONS),
                settings.get(RelaySettings.SUBSCRIBER_BUFFER) << 20),
            node.meters());
    closers.push(fanout::close);
    Publisher publisher = new Publisher(node.pipes(), catalog, node.meters());

    RespServer resp = new RespServer(node, fanout, publisher);
    closers.push(resp::close);
    int port = settings.get(RelaySettings.RESP_PORT);
    try {
      respPort = resp.listen(port);
    } catch (CompletionException e) {
      throw Failure.cannotListen(node.bindAddress(), port, RelaySettings.RESP_PORT, e);
    }
    new ChannelRoutes(fanout, lanes, catalog, publisher).addTo(node.routes());
    new Streams(fanout, lanes, catalog, settings.get(RelaySettings.HEARTBEAT)).addTo(node.routes());

    Follower follower = new Follower(node, lanes, topics, fanout, publisher);
    closers.push(follower::close);
    follower.start(node.folder(this), catalog::shown);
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

  private static Catalog catalog(Setup setup) {
    return new Catalog(
        setup.installed(ChannelProvider.class).stream()
            .flatMap(provider -> provider.channels().stream())
            .toList(),
        setup.settings().get(RelaySettings.HISTORY));
  }

  private static ChannelTopics topics(Catalog catalog, Setup setup) {
    return new ChannelTopics(
        catalog, setup.settings().get(RelaySettings.RETENTION), setup::publicSerde);
  }
}
