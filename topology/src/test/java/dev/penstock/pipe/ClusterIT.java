package dev.penstock.pipe;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.pipe.internal.cluster.TopicPurger;
import dev.penstock.pipe.internal.graph.PipeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Several hosts of one namespace. */
class ClusterIT {
  private static final Serde<String> TEXT = Serdes.String();
  private static final Exchange<String> NOTES = Exchange.of("p", "notes", TEXT, Route.byKey());
  private static final Store.OfValue<String> LATEST = Store.ofValue("latest", TEXT);

  private final Kafka kafka = new Kafka();
  private final Map<String, PipeHost> reachable = new ConcurrentHashMap<>();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void anyHostReadsEveryStoreAndAStandbyAnswersForAnOwnerThatCannot() {
    PipeHost a = join("a");
    PipeHost b = join("b");
    PipeHost asker = kafka.start(withPeers("asker").onlySets(List.of()), notes());
    List<String> keys = IntStream.range(10, 60).mapToObj(i -> "key" + i).toList();
    keys.forEach(key -> b.send(NOTES, key, "of " + key).join());
    Kafka.eventually()
        .until(
            () ->
                asker.registry().stream()
                        .filter(
                            set ->
                                set.partitions().size() == 2 && set.standbyPartitions().size() == 2)
                        .count()
                    == 2);

    Kafka.eventually()
        .untilAsserted(
            () ->
                assertThat(pages(a))
                    .flatMap(Page::items)
                    .extracting(entry -> ((PipeSpace.Entry<?>) entry).key())
                    .isEqualTo(keys));
    assertThat(asker.space().get("p", LATEST, "key33").join()).contains("of key33");
    assertThat(asker.space().scan("p.latest", "key2", "", 100).join().items()).hasSize(10);
    assertThat(pages(asker)).hasSize(8).noneMatch(Page::stale);

    reachable.remove("b");
    Kafka.eventually()
        .untilAsserted(() -> assertThat(pages(asker)).hasSize(8).allMatch(Page::stale));

    reachable.remove("a");
    assertThatThrownBy(() -> pages(asker)).hasCauseInstanceOf(UnavailableException.class);

    b.close();
    Kafka.eventually()
        .untilAsserted(
            () ->
                assertThat(asker.registry())
                    .extracting(SetInstance::instance, set -> set.partitions().size())
                    .containsExactly(tuple("a", 4)));
  }

  @Test
  void aQuerySeesOnlyWhatIsCommitted() throws InterruptedException {
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch proceed = new CountDownLatch(1);
    Pipeline p = Pipeline.named("p");
    p.readShared(NOTES)
        .split("twice", note -> Stream.of(note, "hold"))
        .keyed(
            "keep",
            (note, context) -> {
              if (note.equals("hold")) {
                reached.countDown();
                proceed.await();
              } else {
                context.state(LATEST).set(note);
              }
            },
            LATEST);
    PipeHost host = kafka.start(kafka.options().partitions(1), p);
    host.send(NOTES, "k", "written").join();
    reached.await();
    Optional<String> duringTransaction = host.space().get("p", LATEST, "k").join();
    proceed.countDown();

    assertThat(duringTransaction).isEmpty();
    Kafka.eventually().until(() -> host.space().get("p", LATEST, "k").join().isPresent());
  }

  @Test
  void aRedeploymentThatWouldOrphanRecordsIsRefusedUntilTheyHaveDrained() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    HostOptions options = kafka.options().partitions(1);
    try (PipeHost host = kafka.start(options, calling("old-name", answer))) {
      host.send(NOTES, "k", "v").join();
      Kafka.eventually()
          .until(
              () -> !host.space().scan("p.old-name.pending", "", "", 1).join().items().isEmpty());
    }
    assertThatThrownBy(() -> kafka.start(options, calling("new-name", answer)))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("pipe 'old-name' of set 'notes', in which 1 record waits");

    answer.complete("done");
    try (PipeHost host = kafka.start(options, calling("old-name", answer))) {
      Kafka.eventually()
          .until(() -> host.space().scan("p.old-name.pending", "", "", 1).join().items().isEmpty());
    }
    kafka
        .start(options.onlySets(List.of()), calling("new-name", answer))
        .send(NOTES, "k", "unread")
        .join();
    Pipeline other = Pipeline.named("p");
    other.readShared(Exchange.of("p", "other", TEXT, Route.byKey())).map("same", v -> v);
    assertThatThrownBy(() -> kafka.start(options, other))
        .hasMessageContaining("set 'notes', whose input has unread records");
  }

  @Test
  void aHostThatDisagreesWithItsNamespaceSaysWhy() {
    kafka.start(
        kafka.options().partitions(2).agreeOn("encoding", "plain").onlySets(List.of()), notes());

    assertThatThrownBy(() -> kafka.start(kafka.options().partitions(3), notes()))
        .hasMessageContaining("made with partitions 2, but this instance has 3");
    assertThatThrownBy(() -> kafka.start(kafka.options().agreeOn("encoding", "other"), notes()))
        .hasMessageContaining("made with encoding plain");
    assertThat(kafka.start(kafka.options().onlySets(List.of()), notes()).partitions()).isEqualTo(2);
  }

  @Test
  void aNamespaceOfANewerFormatIsRefusedUntouched() throws Exception {
    String manifest = kafka.namespace + ".manifest";
    kafka
        .admin
        .createTopics(
            List.of(
                new NewTopic(manifest, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
        .all()
        .get();
    kafka.write(manifest, "fact/format/1", "3");
    kafka.flush();

    assertThatThrownBy(() -> kafka.start(kafka.options(), notes()))
        .hasMessageContaining("is in format 3");
    assertThat(kafka.admin.listTopics().names().get())
        .filteredOn(name -> name.startsWith(kafka.namespace))
        .containsExactly(manifest);
  }

  @Test
  void anExchangeIsPurgedOfWhatItsSetHasConsumedAndNoMore() throws Exception {
    HostOptions options = kafka.options().partitions(1);
    try (PipeHost host = kafka.start(options, notes())) {
      host.send(NOTES, "k", "consumed").join();
      Kafka.eventually().until(() -> host.space().get("p", LATEST, "k").join().isPresent());
    }
    kafka.start(options.onlySets(List.of()), notes()).send(NOTES, "k", "waiting").join();

    PipeSet set = Pipeline.graphsOf(List.of(notes())).get(0).sets().iterator().next();
    new TopicPurger(kafka.admin, kafka.namespace).purge(set, List.of(0));

    TopicPartition input = new TopicPartition(NOTES.topicIn(kafka.namespace), 0);
    Kafka.eventually()
        .until(
            () ->
                kafka
                        .admin
                        .listOffsets(Map.of(input, OffsetSpec.earliest()))
                        .partitionResult(input)
                        .get()
                        .offset()
                    > 0);
    assertThat(kafka.read(input.topic()).values(1)).containsExactly("waiting");
  }

  private static Pipeline notes() {
    Pipeline p = Pipeline.named("p");
    p.readShared(NOTES).keyed("keep", (note, context) -> context.state(LATEST).set(note), LATEST);
    return p;
  }

  private static Pipeline calling(String name, CompletableFuture<String> answer) {
    Pipeline p = Pipeline.named("p");
    p.readShared(NOTES)
        .ioAsync(name, CallPolicy.unordered(ofHours(1)), (note, call) -> answer.copy());
    return p;
  }

  private PipeHost join(String id) {
    PipeHost host = kafka.start(withPeers(id), notes());
    reachable.put(id, host);
    return host;
  }

  private HostOptions withPeers(String id) {
    return kafka
        .options()
        .instanceId(id)
        .peers(
            id,
            (address, query) ->
                CompletableFuture.supplyAsync(() -> reachable.get(address).answer(query)));
  }

  private static List<Page<PipeSpace.Entry<JsonNode>>> pages(PipeHost host) {
    List<Page<PipeSpace.Entry<JsonNode>>> pages = new ArrayList<>();
    for (Optional<String> next = Optional.of("");
        next.isPresent();
        next = pages.get(pages.size() - 1).next()) {
      pages.add(host.space().scan("p.latest", "", next.get(), 7).join());
    }
    return pages;
  }
}
