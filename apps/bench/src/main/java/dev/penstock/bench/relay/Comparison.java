package dev.penstock.bench.relay;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Puts one load on Redis and on the relay by turns, and prints the medians and their ratio. */
final class Comparison {
  private static final int ROUNDS = 3;
  private static final Burst.Shape WARM_UP = new Burst.Shape(1, 0, 2000);

  @Option(names = "--warm-up", description = "The relay's time to compile. Default: 30s")
  private Duration warmUp = Duration.ofSeconds(30);

  @Option(names = "--round", description = "The length of each of three rounds. Default: 4s")
  private Duration round = Duration.ofSeconds(4);

  @Option(names = "--jvm", description = "An option for the relay's JVM, such as one for JFR.")
  private List<String> jvmOptions = new ArrayList<>();

  void run(Burst.Shape shape, String unit, int target) throws IOException {
    List<Double> redisRates = new ArrayList<>();
    List<Double> relayRates = new ArrayList<>();
    try (Server redis = Server.redis();
        Server relay = Server.relay(jvmOptions)) {
      try (Burst few = new Burst(relay.port(), WARM_UP)) {
        few.run(warmUp);
      }
      try (Burst onRedis = new Burst(redis.port(), shape);
          Burst onRelay = new Burst(relay.port(), shape)) {
        onRedis.run(Duration.ofSeconds(1));
        onRelay.run(round);
        for (int i = 1; i <= ROUNDS; i++) {
          double redisRate = shape.subscribers() * onRedis.run(round);
          double relayRate = shape.subscribers() * onRelay.run(round);
          System.out.printf(
              "round %d: Redis %,.0f, relay %,.0f %s%n", i, redisRate, relayRate, unit);
          redisRates.add(redisRate);
          relayRates.add(relayRate);
        }
      }
    }
    double redis = Quantiles.median().compute(redisRates);
    double relay = Quantiles.median().compute(relayRates);
    System.out.printf(
        "median: Redis %,.0f, relay %,.0f %s; ratio %.2fx (target: %dx)%n",
        redis, relay, unit, relay / redis, target);
  }
}
