package dev.penstock.examples.spring;

import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.UnavailableException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.SmartLifecycle;

/** A client that works only between Spring's start and stop, as a connection factory does. */
final class StandInPricing implements Pricing, SmartLifecycle {
  /** The id of the order of each call that reached the service. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  /** The calls for ids that begin with "held-orders" or "held-quotes" wait for these. */
  final CountDownLatch heldOrders = new CountDownLatch(1);

  final CountDownLatch heldQuotes = new CountDownLatch(1);

  volatile boolean down;
  private volatile boolean running;

  @Override
  public Priced price(Order order, String idempotencyKey) throws InterruptedException {
    if (down) {
      throw new UnavailableException("Pricing is away");
    }
    calls.add(order.id());
    if (order.id().startsWith("held-")) {
      (order.id().startsWith("held-orders") ? heldOrders : heldQuotes).await();
      Thread.sleep(300); // The service is slow, so a close that does not wait would cut this off.
    }
    if (!running) {
      throw new NoRetryException("The client is closed");
    }
    return new Priced(order.id(), order.quantity() * 100L);
  }

  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
