package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Kafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views of a store on a real broker, with partitions that move. */
class ViewsIT {
  private final Kafka kafka = new Kafka();
  private final String in = kafka.topic("in", 4);
  private final List<String> taken = new CopyOnWriteArrayList<>();
  private final View<Long, String, Long> sum = SumView.of(taken);
  private final Map<String, PipeHost> hosts = new ConcurrentHashMap<>();
  @TempDir Path folder;

  @AfterEach
  void stop() throws Exception {
    SumView.REFUSES_NEGATIVES.set(false);
    kafka.close();
  }

  @Test
  void aViewGoesOnFromItsPositionFollowsItsPartitionAndNeverGivesAPartAsTheWhole() {
    IntStream.range(0, 100).forEach(i -> kafka.write(in, "k" + i, "1"));
    try (PipeHost first = start("a")) {
      eventually().until(() -> total(first) == 100);
    }
    taken.clear();
    PipeHost a = start("a");
    kafka.write(in, "k0", "2");
    eventually().until(() -> total(a) == 101);
    assertThat(taken).containsExactly("k0");

    PipeHost b = start("b");
    eventually()
        .until(
            () ->
                b.registry().stream().filter(set -> set.partitions().size() == 2).count() == 2
                    && total(b) == 101
                    && total(a) == 101);
    assertThatThrownBy(() -> b.ask(sum, "").join())
        .hasCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Give a prefix");

    SumView.REFUSES_NEGATIVES.set(true);
    kafka.write(in, "k1", "-1");
    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> total(a))
                    .hasCauseInstanceOf(UnavailableException.class)
                    .hasMessageContaining("its view failed with IOException: No negatives"));
    SumView.REFUSES_NEGATIVES.set(false);
    a.close();
    eventually().until(() -> total(b) == 99);
  }

  private long total(PipeHost host) {
    return SumView.total(host.ask(sum, "k").join());
  }

  private PipeHost start(String name) {
    HostOptions options =
        kafka
            .options()
            .instanceId(name)
            .stateFolder(folder.resolve(name))
            .peers(
                name,
                (address, query) ->
                    CompletableFuture.supplyAsync(() -> hosts.get(address).answer(query)));
    PipeHost host = kafka.start(options, SumView.pipeline(Topic.existing(in, TEXT), sum));
    hosts.put(name, host);
    return host;
  }
}
