package dev.penstock.relay.internal.fanout;

import dev.penstock.relay.internal.channel.ChannelName;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.Collection;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A subscriber's wait for a later view. It ends once, on the event loop, or is cancelled. */
public final class SnapshotWait {
  private final Runnable unwatch;
  private final Future<?> deadline;
  private boolean over;

  private SnapshotWait(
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
    deadline = subscriber.writer().after(limit, () -> end(timedOut));
  }

  /** Waits for a view in which the condition holds. */
  public static SnapshotWait until(
      Subscriber subscriber,
      BooleanSupplier condition,
      Duration limit,
      Runnable met,
      Runnable timedOut) {
    return new SnapshotWait(
        subscriber, subscriber.loopFanout()::watch, condition, limit, met, timedOut);
  }

  /** Waits for a view that brings a message on one of the channels. */
  public static SnapshotWait forMessage(
      Subscriber subscriber,
      Collection<ChannelName> channels,
      Duration limit,
      Runnable met,
      Runnable timedOut) {
    return new SnapshotWait(
        subscriber,
        watcher -> subscriber.loopFanout().watch(channels, watcher),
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
