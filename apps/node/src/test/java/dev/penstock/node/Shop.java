package dev.penstock.node;

import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.LocalView;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Route;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.View;
import dev.penstock.pipe.ViewKey;
import dev.penstock.serdes.JsonSerdes;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** An application for tests: each job adds an amount to a customer's total, and gives the total. */
public final class Shop implements Application {
  record Order(String customer, long amount) {}

  static final String JOBS = "/api/pipelines/shop/jobs";

  private static final Serde<Order> ORDER = JsonSerdes.of(Order.class);
  private static final Store.OfValue<Long> TOTALS = Store.ofValue("totals", Serdes.Long());
  private static final Setting<Duration> DELAY =
      Setting.duration("shop-delay", "1s", "Only here to be set.");

  /** A view whose queries block until {@link #auditsEnd} completes. */
  final View<Long, String, String> audit =
      View.of(
          "audit", TOTALS, Serdes.String(), Serdes.String(), (partition, folder) -> new Audit());

  final AtomicInteger auditsBegun = new AtomicInteger();
  final CompletableFuture<String> auditsEnd = new CompletableFuture<>();

  volatile boolean takesRefunds;

  @Override
  public String name() {
    return "shop";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(DELAY);
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    Pipeline pipeline = Pipeline.named("shop");
    pipeline
        .inlet("orders", Order.class, ORDER)
        .io(
            "deliver",
            CallPolicy.<Order>orderedByKey(Duration.ofMinutes(1)).ratePerSecond(1000),
            (order, call) -> order)
        .keyBy("by-customer", Order::customer)
        .exchange("ledger", ORDER, Route.byKey())
        .keyed("add", this::add, TOTALS)
        .outlet("results", Serdes.Long());
    pipeline.view(audit);
    return List.of(pipeline);
  }

  @Override
  public void start(NodeContext node) {
    node.routes()
        .add(
            HttpMethod.GET, "/api/whoami", Audience.SCOPED, call -> call.reply(200, call.caller()));
  }

  private void add(Order order, KeyedContext<Long> context) {
    if (order.amount() < 0 && !takesRefunds) {
      throw new IllegalStateException("No refunds");
    }
    long total = context.state(TOTALS).get().orElse(0L) + order.amount();
    context.state(TOTALS).set(total);
    context.emit(total);
  }

  private final class Audit implements LocalView<Long, String, String> {
    @Override
    public void put(ViewKey key, Long value) {}

    @Override
    public void remove(ViewKey key) {}

    @Override
    public void clear() {}

    @Override
    public String answer(String query) {
      auditsBegun.incrementAndGet();
      return auditsEnd.join();
    }
  }
}
