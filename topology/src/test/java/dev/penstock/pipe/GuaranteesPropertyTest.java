package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.failing;
import static dev.penstock.pipe.Fixtures.jobTester;
import static dev.penstock.pipe.Fixtures.stored;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Calls end in random order, fail, time out and are cut off by crashes. */
class GuaranteesPropertyTest {
  @Property(tries = 40, seed = "1")
  void eachKeysResultsAppearOnceAndInOrder(@ForAll long seed) {
    Chaos chaos = new Chaos(seed);
    CallPolicy<String> policy =
        CallPolicy.<String>orderedByKey(ofSeconds(5))
            .attempts(1000)
            .concurrency(1 + chaos.random.nextInt(4))
            .throttledBy(value -> "t" + value.hashCode() % 2, key -> new Throttle(2, ofMillis(10)));
    try (PipelineTester t = tester(flow -> flow.ioAsync("call", policy, chaos))) {
      Map<String, List<String>> sent = new HashMap<>();
      for (int i = 0; i < 40; i++) {
        String key = "k" + chaos.random.nextInt(4);
        sent.computeIfAbsent(key, unused -> new ArrayList<>()).add("v" + i);
        t.send(IN, key, "v" + i);
        chaos.act(t);
      }
      chaos.finish(t);

      assertThat(
              t.read(OUT).stream()
                  .collect(
                      Collectors.groupingBy(
                          Received::key, Collectors.mapping(Received::value, Collectors.toList()))))
          .isEqualTo(sent);
    }
  }

  @Property(tries = 40, seed = "2")
  void aNestedMergeEndsWithExactlyThePartsThatGotThrough(@ForAll long seed) {
    Chaos chaos = new Chaos(seed);
    Merge<String, String> sum =
        Merge.reducing("0", (a, b) -> String.valueOf(Long.parseLong(a) + Long.parseLong(b)))
            .whenComplete()
            .orAfter(ofDays(365));
    try (PipelineTester t =
        jobTester(
            flow ->
                flow.split("rows", n -> upTo(n))
                    .exchange("cells", TEXT, Route.evenly())
                    .split("columns", n -> upTo(n))
                    .flatMap("copies", n -> Collections.nCopies(Integer.parseInt(n) % 4, n))
                    .storedAs(TEXT)
                    .ioAsync(
                        "call", CallPolicy.<String>unordered(ofSeconds(5)).attempts(1000), chaos)
                    .map("check", n -> n.equals("5") ? failing("!", new AtomicBoolean(true)) : n)
                    .exchange("sums", TEXT, Route.byJob())
                    .merge("row", sum)
                    .merge("all", sum))) {
      Map<String, Integer> jobs = new HashMap<>();
      for (int i = 0; i < 3; i++) {
        int size = chaos.random.nextInt(9);
        jobs.put(t.submit("p", String.valueOf(size)), size);
        chaos.act(t);
      }
      chaos.finish(t);

      jobs.forEach(
          (id, size) -> {
            int expected =
                IntStream.range(0, size)
                    .flatMap(row -> IntStream.range(0, row))
                    .filter(n -> n != 5)
                    .map(n -> n * (n % 4))
                    .sum();
            Job<String> job = t.job("p", id, String.class);
            assertThat(job.result()).contains(String.valueOf(expected));
            assertThat(job.status()).isEqualTo(size > 6 ? Job.Status.PARTIAL : Job.Status.DONE);
          });
      assertThat(stored(t, "row.merges")).isEmpty();
    }
  }

  private static Stream<String> upTo(String n) {
    return IntStream.range(0, Integer.parseInt(n)).mapToObj(String::valueOf);
  }

  private static final class Chaos implements AsyncCall<String, String> {
    final Random random;
    private final List<Map.Entry<String, CompletableFuture<String>>> open = new ArrayList<>();

    Chaos(long seed) {
      this.random = new Random(seed);
    }

    @Override
    public CompletionStage<String> call(String value, CallContext context) {
      CompletableFuture<String> answer = new CompletableFuture<>();
      open.add(Map.entry(value, answer));
      return answer;
    }

    void act(PipelineTester t) {
      int dice = random.nextInt(40);
      if (dice == 0) {
        t.restart();
      } else if (dice == 1) {
        t.advance(ofSeconds(6));
      } else if (open.isEmpty()) {
        t.advance(ofMillis(random.nextInt(2000)));
      } else {
        Map.Entry<String, CompletableFuture<String>> call =
            open.remove(random.nextInt(open.size()));
        if (dice < 8) {
          call.getValue().completeExceptionally(new IOException("refused"));
        } else if (dice < 11) {
          call.getValue().completeExceptionally(new RetryAfterException(ofMillis(500)));
        } else {
          call.getValue().complete(call.getKey());
        }
        t.settle();
      }
    }

    void finish(PipelineTester t) {
      for (int acts = 0;
          !t.space().scan("p.call.pending", "", "", 1).join().items().isEmpty();
          acts++) {
        assertThat(acts).as("acts before all calls ended").isLessThan(100_000);
        act(t);
      }
    }
  }
}
