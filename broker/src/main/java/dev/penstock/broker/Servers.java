package dev.penstock.broker;

import static java.util.concurrent.CompletableFuture.completedFuture;

import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A running controller and its broker. They are put together here, and not by {@link
 * KafkaRaftServer}, so that the broker gets a {@link LeaderlessAwareCache}.
 */
record Servers(ControllerServer controller, BrokerServer broker) {
  static Servers start(KafkaConfig config) {
    var logs =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
    QuorumConfig quorum = config.quorumConfig();
    SharedServer shared =
        new SharedServer(
            config,
            logs._1(),
            Time.SYSTEM,
            Server.initializeMetrics(config, Time.SYSTEM, logs._1().clusterId().orElseThrow()),
            completedFuture(QuorumConfig.parseVoterConnections(quorum.voters())),
            QuorumConfig.parseBootstrapServers(quorum.bootstrapServers()),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    Servers servers =
        new Servers(
            new ControllerServer(shared, KafkaRaftServer.configSchema(), logs._2()),
            new Broker(shared));
    servers.controller.startup();
    servers.broker.startup();
    return servers;
  }

  void stop() {
    broker.shutdown();
    controller.shutdown();
    broker.awaitShutdown();
    controller.awaitShutdown();
  }

  private static final class Broker extends BrokerServer {
    Broker(SharedServer shared) {
      super(shared);
    }

    @Override
    public String loggerName() {
      return BrokerServer.class.getName();
    }

    /** The Scala setter, which {@code startup()} calls before anything has been given the cache. */
    @Override
    public void metadataCache_$eq(KRaftMetadataCache stock) {
      super.metadataCache_$eq(
          new LeaderlessAwareCache(config().nodeId(), () -> raftManager().client().kraftVersion()));
    }
  }
}
