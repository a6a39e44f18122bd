package dev.penstock.factorial;

import static java.time.Duration.ofMinutes;

import com.google.common.math.BigIntegerMath;
import dev.penstock.node.Application;
import dev.penstock.node.Setup;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Merge;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Route;
import dev.penstock.serdes.NumberSerdes;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Computes 1! + 2! + ... + n!, each term on whichever instance is least loaded.
 *
 * <pre>{@code
 * try (PipeHost host = FactorialSum.pipeline().start(properties)) {
 *   Job<BigInteger> sum = host.jobs("factorial-sum", Integer.class, BigInteger.class).run(10).join();
 * }
 * }</pre>
 */
public final class FactorialSum implements Application {
  private static final int LARGEST = 20_000;

  public static Pipeline pipeline() {
    Pipeline p = Pipeline.named("factorial-sum");
    p.inlet("jobs", Integer.class, Serdes.Integer())
        .split("terms", FactorialSum::terms)
        .exchange("compute", Serdes.Integer(), Route.leastLoaded())
        .compute(
            "factorial",
            CallPolicy.unordered(ofMinutes(1)),
            (n, call) -> BigIntegerMath.factorial(n))
        .exchange("sum", NumberSerdes.bigInteger(), Route.byJob())
        .merge(
            "total",
            Merge.reducing(BigInteger.ZERO, BigInteger::add).whenComplete().orAfter(ofMinutes(30)))
        .outlet("results", NumberSerdes.bigInteger());
    return p;
  }

  private static Stream<Integer> terms(int n) {
    if (n < 0 || n > LARGEST) {
      throw new IllegalArgumentException("n must be from 0 to " + LARGEST + ", not " + n);
    }
    return IntStream.rangeClosed(1, n).boxed();
  }

  @Override
  public String name() {
    return "factorial";
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    return List.of(pipeline());
  }
}
