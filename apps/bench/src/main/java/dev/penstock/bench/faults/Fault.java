package dev.penstock.bench.faults;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What can be done to a cluster. Each returns once it has been undone. */
enum Fault {
  KILL_NODE(6),
  KILL_BROKER(4),
  FREEZE_NODE(4),
  WIPE_NODE(2),
  JOIN_AND_LEAVE(2),
  ALL_BROKERS_DOWN(0);

  /** Longer than a session, and than a transaction may stay open. */
  private static final Duration FREEZE = Duration.ofSeconds(12);

  private static final int ALL_DOWN_EVERY = 50;

  private final int weight;

  Fault(int weight) {
    this.weight = weight;
  }

  /** Draws a schedule. All brokers go down, which takes long, at fixed places in it. */
  static List<Fault> schedule(int count, Random random) {
    List<Fault> urn =
        Arrays.stream(values())
            .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
            .toList();
    return IntStream.range(0, count)
        .mapToObj(
            i -> i % ALL_DOWN_EVERY == 9 ? ALL_BROKERS_DOWN : urn.get(random.nextInt(urn.size())))
        .toList();
  }

  void inflict(Rig rig, Random random) throws IOException {
    int node = random.nextInt(rig.nodeCount());
    int broker = random.nextInt(rig.brokerCount());
    Duration away = Duration.ofMillis(random.nextInt(3000));
    switch (this) {
      case KILL_NODE, WIPE_NODE -> {
        rig.killNode(node);
        if (this == WIPE_NODE) {
          rig.wipe(node);
        }
        Uninterruptibles.sleepUninterruptibly(away);
        rig.startNode(node);
      }
      case FREEZE_NODE -> {
        rig.node(node).freeze();
        Uninterruptibles.sleepUninterruptibly(FREEZE);
        rig.node(node).thaw();
      }
      case JOIN_AND_LEAVE -> {
        rig.startNode(rig.nodeCount());
        Uninterruptibles.sleepUninterruptibly(away);
        rig.stopNode(rig.nodeCount());
      }
      case KILL_BROKER -> restartBrokers(rig, List.of(broker), away);
      case ALL_BROKERS_DOWN ->
          restartBrokers(
              rig, IntStream.range(0, rig.brokerCount()).boxed().toList(), Duration.ofMinutes(1));
    }
  }

  private static void restartBrokers(Rig rig, List<Integer> brokers, Duration away) {
    brokers.forEach(rig::killBroker);
    Uninterruptibles.sleepUninterruptibly(away);
    rig.startBrokers(brokers);
  }
}
