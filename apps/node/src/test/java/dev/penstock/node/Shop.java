package dev.penstock.node;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Route;
import dev.penstock.pipe.Store;
import dev.penstock.serdes.JsonSerdes;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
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
        .keyBy("by-customer", Order::customer)
        .exchange("ledger", ORDER, Route.byKey())
        .keyed("add", this::add, TOTALS)
        .outlet("results", Serdes.Long());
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
}
