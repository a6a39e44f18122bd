package dev.penstock.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.penstock.node.Application;
import dev.penstock.node.Setup;
import dev.penstock.pipe.CallContext;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Flow;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.Merge;
import dev.penstock.pipe.MergeOutcome;
import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.RecordInfo;
import dev.penstock.pipe.Route;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Topic;
import dev.penstock.serdes.JsonSerdes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serdes;

/**
 * A user's application that can hold every kind of unfinished work. The same source makes the
 * frozen data and opens it, so it uses only the public API of format 1's release.
 */
final class Shop implements Application {
  static final String NAME = "shop";

  /** A wait that is over by the time a test opens the data. */
  static final Duration SOON = Duration.ofSeconds(30);

  /** A wait that is not over when a test opens the data. */
  static final Duration CENTURY = Duration.ofDays(36_500);

  /** Before the upgrade, a payment, visit or reminder with this key becomes a dead letter. */
  static final String UNLUCKY = "unlucky";

  /** More than a split sends in one turn, so that a full pipe stops it halfway. */
  static final int CRATES = 300;

  /** Before the upgrade, the calls for all later crates hang. */
  static final int CRATES_PACKED_BEFORE = 100;

  /** Before the upgrade, this part fails in the step that the split begins. */
  static final int UNLABELLED_CRATE = 7;

  /** Before the upgrade, this part fails in its call. */
  static final int DROPPED_CRATE = 9;

  static final Exchange<Order> ORDERS =
      Exchange.of(NAME, "orders", JsonSerdes.of(Order.class), Route.byKey());
  static final Topic<String> EVENTS =
      Topic.managed("shop.events", Serdes.String(), Map.of("retention.ms", "-1"));
  static final Store.OfValue<Long> VISITS = Store.ofValue("visits", Serdes.Long());
  static final Store.OfMap<Long> PAGES = Store.ofMap("pages", Serdes.Long());

  /** Before the upgrade, the outside world fails or hangs. After it, everything works. */
  enum Era {
    BEFORE_UPGRADE,
    AFTER_UPGRADE
  }

  /** Which pipes an order goes through. */
  enum Kind {
    PAYMENT,
    VISIT,
    REMINDER,
    BASKET,
    HURRIED_BASKET,
    ECHO
  }

  record Order(Kind kind, String detail) {}

  /** One attempt at a call, as the outside world saw it. */
  record Attempt(String subject, String idempotencyKey) {}

  private final Era era;
  private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
  private final CountDownLatch heldCrates = new CountDownLatch(1);

  Shop(Era era) {
    this.era = era;
  }

  /** Returns the attempts so far, oldest first. A subject is a payment's detail or a crate. */
  List<Attempt> attempts() {
    return List.copyOf(attempts);
  }

  /** After the upgrade the last crate's call waits for this, which keeps the job's merge open. */
  void packTheLastCrate() {
    heldCrates.countDown();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    Pipeline pipeline = Pipeline.named(NAME);
    addOrders(pipeline.readShared(ORDERS));
    addShipments(pipeline.inlet("shipments", Integer.class, Serdes.Integer()));
    return List.of(pipeline);
  }

  private void addOrders(Flow<Order> orders) {
    CallPolicy<String> patiently =
        CallPolicy.<String>orderedByKey(ofMinutes(1))
            .attempts(1_000_000)
            .backoff(ofMillis(100), ofMillis(500));
    details(orders, Kind.PAYMENT, "payment").io("charge", patiently, this::charge).to(EVENTS);
    details(orders, Kind.VISIT, "visit").keyed("count", this::count, VISITS, PAGES);
    details(orders, Kind.REMINDER, "reminder").keyed("remind", new Reminders()).to(EVENTS);
    details(orders, Kind.BASKET, "basket")
        .merge("fill", threeItemsWithin(CENTURY))
        .mapWithInfo("filled", Shop::describe)
        .to(EVENTS);
    details(orders, Kind.HURRIED_BASKET, "hurried-basket")
        .merge("hurry", threeItemsWithin(SOON))
        .mapWithInfo("hurried", Shop::describe)
        .to(EVENTS);
    details(orders, Kind.ECHO, "echo").to(EVENTS);
  }

  private void addShipments(Flow<Integer> shipments) {
    shipments
        .split("crates", count -> IntStream.rangeClosed(1, count).boxed())
        .map("label", this::label)
        .storedAs(Serdes.Integer())
        .io(
            "pack",
            CallPolicy.<Integer>unordered(ofMinutes(10)).maxPending(10, 1 << 20),
            this::pack)
        .exchange("loading", Serdes.Integer(), Route.byJob())
        .merge("load", Merge.<Integer>collecting().whenComplete().orAfter(CENTURY))
        .map("manifest", List::toString)
        .outlet("shipped", Serdes.String());
  }

  private static Flow<String> details(Flow<Order> orders, Kind kind, String name) {
    return orders
        .filter("is-" + name, order -> order.kind() == kind)
        .map(name, Order::detail)
        .storedAs(Serdes.String());
  }

  private static Merge<String, List<String>> threeItemsWithin(Duration deadline) {
    return Merge.<String>collecting().whenCount(item -> 3).orAfter(deadline);
  }

  private static String describe(List<String> basket, RecordInfo info) {
    MergeOutcome outcome = info.mergeOutcome().orElseThrow();
    return basket + " by " + outcome.reason() + ", missing " + outcome.missing();
  }

  private String charge(String payment, CallContext call) throws IOException {
    attempts.add(new Attempt(payment, call.idempotencyKey()));
    failBeforeUpgradeIf(call.key().equals(UNLUCKY));
    if (era == Era.BEFORE_UPGRADE) {
      throw new IOException("The bank is down");
    }
    return "charged " + payment;
  }

  private void count(String page, KeyedContext<Void> context) {
    failBeforeUpgradeIf(context.key().equals(UNLUCKY));
    context.state(VISITS).set(context.state(VISITS).get().orElse(0L) + 1);
    context.state(PAGES).put(page, context.state(PAGES).get(page).orElse(0L) + 1);
  }

  private int label(int crate) {
    failBeforeUpgradeIf(crate == UNLABELLED_CRATE);
    return crate;
  }

  private int pack(int crate, CallContext call) throws InterruptedException {
    attempts.add(new Attempt(String.valueOf(crate), call.idempotencyKey()));
    failBeforeUpgradeIf(crate == DROPPED_CRATE);
    if (era == Era.BEFORE_UPGRADE ? crate > CRATES_PACKED_BEFORE : crate == CRATES) {
      heldCrates.await();
    }
    return crate;
  }

  private void failBeforeUpgradeIf(boolean unlucky) {
    if (unlucky && era == Era.BEFORE_UPGRADE) {
      throw new NoRetryException("Bad luck");
    }
  }

  /** Sets its key's one timer to the duration that an order gives. */
  private final class Reminders implements KeyedPipe<String, String> {
    @Override
    public void onRecord(String delay, KeyedContext<String> context) {
      context.setTimer("reminder", context.now().plus(Duration.parse(delay)));
    }

    @Override
    public void onTimer(String timer, KeyedContext<String> context) {
      failBeforeUpgradeIf(context.key().equals(UNLUCKY));
      context.emit(timer + " fired");
    }
  }
}
