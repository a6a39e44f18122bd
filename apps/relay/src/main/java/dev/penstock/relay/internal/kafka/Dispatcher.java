package dev.penstock.relay.internal.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Lanes;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.fanout.Fanout;
import dev.penstock.relay.internal.fanout.Run;
import dev.penstock.relay.internal.history.View;
import dev.penstock.schemas.relay.ChannelStamp;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hands stored batches to the subscribers, and then answers their publishers. For one thread. */
final class Dispatcher {
  private final Fanout fanout;
  private final Publisher publisher;
  private final List<Counter> messages = new ArrayList<>();
  private final List<Timer> latencies = new ArrayList<>();
  private CompletableFuture<Void> previous = CompletableFuture.completedFuture(null);

  Dispatcher(Fanout fanout, Publisher publisher, Lanes lanes) {
    this.fanout = fanout;
    this.publisher = publisher;
    for (int lane = 0; lane < lanes.count(); lane++) {
      messages.add(
          Counter.builder("penstock.relay.messages")
              .description("New messages read from the channel topics")
              .tag("topic", lanes.topic(lane))
              .register(fanout.meters()));
      latencies.add(
          Histograms.timer("penstock.relay.latency", "From a fetch or a publish to its delivery")
              .tag("topic", lanes.topic(lane))
              .register(fanout.meters()));
    }
  }

  /**
   * Waits for the batch before, so that a backlog stays in Kafka, and starts on this one.
   *
   * @param view the history after the batch, which is released in time
   */
  void dispatch(Batch batch, Cursor before, View view) {
    previous.join();
    List<Run> runs = Run.split(before, batch.messages());
    previous = fanout.deliver(runs, view).thenRun(() -> confirm(batch, runs));
  }

  private void confirm(Batch batch, List<Run> runs) {
    long now = System.currentTimeMillis();
    Iterator<ChannelStamp> headers = batch.headers().iterator();
    for (Run run : runs) {
      int lane = run.messages().get(0).stamp().lane();
      messages.get(lane).increment(run.messages().size());
      for (Message message : run.messages()) {
        ChannelStamp header = headers.next();
        latencies.get(lane).record(Math.max(0, now - header.getOrigin()), MILLISECONDS);
        if (header.getReceipt() != 0) {
          publisher.confirm(
              header.getReceipt(),
              new Published(message.stamp().seq(), header.getTime(), run.receivers()));
        }
      }
    }
    batch.repeats().forEach(publisher::confirm);
  }
}
