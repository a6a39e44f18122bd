package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.TEXT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testing.Ports;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Calls and futures on real threads and sockets, and a real broker. */
class CallsIT {
  private final Kafka kafka = new Kafka();
  private final String in = kafka.topic("in", 4);
  private final String out = kafka.topic("out", 1);
  private final MeterRegistry meters = new SimpleMeterRegistry();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aPipeWhoseCalleeRefusesConnectionsPausesSaysSoAndResumes() throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
    // With this back-off, ten attempts that were counted would be used up in a tenth of a second.
    PipeHost host =
        start(
            CallPolicy.<String>orderedByKey(ofSeconds(5)).backoff(ofMillis(1), ofMillis(10)),
            (value, call) -> {
              new Socket(address.getAddress(), address.getPort()).close();
              return value;
            });
    IntStream.range(0, 400).forEach(i -> kafka.write(in, "k" + i % 20, "v" + i));

    Kafka.eventually()
        .until(() -> meters.get("penstock.pipe.retries").functionCounter().count() > 300);
    awaitWaiting(host, "the callee is down: ConnectException");
    Kafka.awaitEntries(host, "p.call.pending", 400);
    assertThat(meters.get("penstock.pipe.outages").gauge().value()).isOne();

    try (ServerSocket callee = new ServerSocket(address.getPort(), 1000, address.getAddress())) {
      assertThat(kafka.read(out).values(400)).hasSize(400).doesNotHaveDuplicates();
    }
    assertThat(meters.get("penstock.pipe.outages").gauge().value()).isZero();
    assertThat(
            meters.get("penstock.pipe.dead.letters").tag("pipe", "call").functionCounter().count())
        .isZero();
  }

  @Test
  void aKeyWaitsForItsCallThatIgnoresTheInterruptAndOtherKeysGoOn() {
    Semaphore release = new Semaphore(0);
    List<String> seenByCallee = new CopyOnWriteArrayList<>();
    PipeHost host =
        start(
            CallPolicy.orderedByKey(ofMillis(300)),
            (value, call) -> {
              if (value.equals("PAID") && call.attempt() == 1) {
                release.acquireUninterruptibly();
              }
              seenByCallee.add(value);
              return value;
            });
    kafka.write(in, "order", "PAID");
    kafka.write(in, "order", "CANCELLED");

    awaitWaiting(
        host, "The call for key 'order' was interrupted and has not returned, so that key waits");
    assertThat(meters.get("penstock.pipe.stuck.calls").gauge().value()).isOne();
    kafka.write(in, "another", "OTHER");
    Kafka.Reader results = kafka.read(out);
    assertThat(results.values(1)).containsExactly("OTHER");

    release.release();
    assertThat(results.values(3)).containsExactly("OTHER", "PAID", "CANCELLED");
    assertThat(seenByCallee).containsExactly("OTHER", "PAID", "PAID", "CANCELLED");
    assertThat(meters.get("penstock.pipe.stuck.calls").gauge().value()).isZero();
  }

  @Test
  void continuationsThatBlockHoldUpNoOtherFuture() throws InterruptedException {
    Exchange<String> notes = Exchange.of("p", "notes", TEXT, Route.byKey());
    PipeHost host =
        kafka.start(
            kafka.options().partitions(1),
            Fixtures.pipeline(
                p -> {
                  p.readShared(notes).map("same", note -> note);
                  p.inlet("jobs", String.class, TEXT).outlet("results", TEXT);
                }));
    Jobs<String, String> jobs = host.jobs("p", String.class, String.class);
    Thread tester = Thread.currentThread();
    Semaphore blocked = new Semaphore(0);
    Semaphore release = new Semaphore(0);
    kafka.<AutoCloseable>own(() -> release.release(20));
    Runnable block =
        () -> {
          blocked.release();
          // A future that is done already runs its continuation on the caller's thread.
          release.acquireUninterruptibly(Thread.currentThread().equals(tester) ? 0 : 1);
        };
    List<Supplier<CompletableFuture<?>>> requests =
        List.of(
            () -> host.send(notes, "k", "v"),
            () -> jobs.submit("v"),
            () -> jobs.run("v"),
            () -> host.space().scan("p.jobs.jobs", "", "", 1));

    for (int i = 0; i < 20; i++) {
      CompletableFuture<Void> unused = requests.get(i % requests.size()).get().thenRun(block);
      assertThat(blocked.tryAcquire(1, TimeUnit.MINUTES)).as("request %d completes", i).isTrue();
    }
  }

  @Test
  void aRequestGetsItsReplyOrSaysThatItIsDurableButUnanswered() {
    Exchange<String> commands = Exchange.of("p", "commands", TEXT, Route.byKey());
    Store.OfValue<String> answers = Store.ofValue("answers", TEXT);
    PipeHost host =
        kafka.start(
            kafka.options().partitions(1),
            Fixtures.pipeline(
                p ->
                    p.readShared(commands)
                        .keyed(
                            "answer",
                            (command, context) -> context.state(answers).set("did " + command),
                            answers)));

    assertThat(
            host.request(
                    commands,
                    "k",
                    "this",
                    Replies.lookUp(() -> host.space().get("p", answers, "k")),
                    Kafka.PATIENCE)
                .join())
        .isEqualTo("did this");
    assertThatThrownBy(
            () ->
                host.request(
                        commands,
                        "k",
                        "that",
                        new Replies<String, String>().expect("never"),
                        ofSeconds(2))
                    .join())
        .hasCauseInstanceOf(TimeoutException.class);
    host.close();
    assertThatThrownBy(
            () ->
                host.request(
                        commands,
                        "k",
                        "late",
                        new Replies<String, String>().expect("never"),
                        Kafka.PATIENCE)
                    .join())
        .hasCauseInstanceOf(UnavailableException.class);
  }

  @Test
  void groupByCountsAKeyOnceOverAllPartitions() {
    Merge<String, String> forty =
        Merge.reducing("", String::concat).whenCount(v -> 40).orAfter(ofHours(1));
    kafka.start(
        kafka.options(),
        Fixtures.pipeline(
            p ->
                p.from("source", Topic.existing(in, TEXT))
                    .groupBy("by-shop", v -> "shop", TEXT)
                    .merge("all", forty)
                    .to(Topic.existing(out, TEXT))));
    IntStream.range(0, 40).forEach(i -> kafka.write(in, "order" + i, "x"));

    assertThat(kafka.read(out).values(1)).containsExactly("x".repeat(40));
  }

  private PipeHost start(CallPolicy<String> policy, Call<String, String> call) {
    return kafka.start(
        kafka.options().meterRegistry(meters),
        Fixtures.pipeline(
            p ->
                p.from("source", Topic.existing(in, TEXT))
                    .io("call", policy, call)
                    .to(Topic.existing(out, TEXT))));
  }

  private static void awaitWaiting(PipeHost host, String reason) {
    Kafka.eventually()
        .until(
            () ->
                host.registry().stream()
                    .flatMap(set -> set.pipes().stream())
                    .anyMatch(pipe -> pipe.waiting().orElse("").contains(reason)));
  }
}
