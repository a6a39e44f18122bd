package dev.penstock.relay.internal.fanout;

import dev.penstock.relay.internal.channel.ChannelName;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A subscriber's wait for a later view. It ends once, on the event loop, or is cancelled. */
public final class Wait {
  private final Runnable unwatch;
  private final Future<?> deadline;
  private boolean over;

  private Wait(
      Subscriber subscriber,
      Function<Runnable, Runnable> watch,
      BooleanSupplier condition,
      Duration limit,
      Runnable met,
      Runnable timedOut) {
    unwatch =
        watch.apply(
            () -> {
              if (condition.getAsBoolean()) {
                end(met);
              }
            });
    deadline = subscriber.outbox().after(limit, () -> end(timedOut));
  }

  /** Waits for a view in which the condition holds. */
  public static Wait until(
      Subscriber subscriber,
      BooleanSupplier condition,
      Duration limit,
      Runnable met,
      Runnable timedOut) {
    return new Wait(subscriber, subscriber.hub()::watch, condition, limit, met, timedOut);
  }

  /** Waits for a view that brings a message on one of the channels. */
  public static Wait forMessage(
      Subscriber subscriber,
      Collection<ChannelName> channels,
      Duration limit,
      Runnable met,
      Runnable timedOut) {
    return new Wait(
        subscriber,
        watcher -> subscriber.hub().watch(channels, watcher),
        () -> true,
        limit,
        met,
        timedOut);
  }

  public void cancel() {
    end(() -> {});
  }

  private void end(Runnable outcome) {
    if (!over) {
      over = true;
      unwatch.run();
      deadline.cancel(false);
      outcome.run();
    }
  }
}
