package dev.penstock.relay.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.penstock.node.Caller;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.ChannelSelection;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.MessageContent;
import dev.penstock.relay.internal.channel.Scope;
import dev.penstock.relay.internal.channel.Stamp;
import dev.penstock.relay.internal.fanout.ConnectionWriter;
import dev.penstock.relay.internal.fanout.SnapshotWait;
import dev.penstock.relay.internal.fanout.Subscriber;
import dev.penstock.relay.internal.history.Gap;
import dev.penstock.relay.internal.history.HistorySnapshot;
import dev.penstock.relay.internal.history.Replay;
import io.micrometer.core.instrument.Counter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A subscriber over SSE or WebSocket: its history, heartbeats and end. On its event loop. */
final class HttpSubscriber {
  /** How long a relay that is behind a cursor has to reach it. */
  private static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(30);

  private final Subscriber subscriber;
  private final ConnectionWriter writer;
  private final Scope scope;
  private final JsonEncoding encoding;
  private final Counter gaps;
  private @Nullable SnapshotWait catchingUp;

  HttpSubscriber(
      Subscriber subscriber,
      Caller caller,
      JsonEncoding encoding,
      Duration heartbeat,
      Counter gaps) {
    this.subscriber = subscriber;
    this.writer = subscriber.writer();
    this.scope = Scope.of(caller.subscribe());
    this.encoding = encoding;
    this.gaps = gaps;
    subscriber.allow(scope);
    subscriber.encodeWith(match -> encoding);
    Future<?> heartbeats = writer.every(heartbeat, this::sendHeartbeat);
    Optional<Future<?>> expiry = caller.expiry().map(this::endAt);
    writer.onClose(
        () -> {
          heartbeats.cancel(false);
          expiry.ifPresent(timer -> timer.cancel(false));
          Optional.ofNullable(catchingUp).ifPresent(SnapshotWait::cancel);
        });
  }

  static ObjectNode document(Problem problem) {
    return Json.mapper()
        .createObjectNode()
        .put("type", Problem.TYPE_PREFIX + problem.kind())
        .put("title", HttpResponseStatus.valueOf(problem.status()).reasonPhrase())
        .put("status", problem.status())
        .put("detail", problem.detail());
  }

  /** Adds channels, sends their history, and then runs {@code done}. One call at a time. */
  void subscribe(Subscription wanted, Runnable done) {
    catchingUp = null;
    if (!writer.isOpen()) {
      return;
    }
    if (wanted.cursor().map(this::isReached).orElse(true)) {
      begin(wanted, done);
      return;
    }
    writer.flush();
    catchingUp =
        SnapshotWait.until(
            subscriber,
            () -> isReached(wanted.cursor().orElseThrow()),
            CATCH_UP_TIMEOUT,
            () -> subscribe(wanted, done),
            () ->
                end(
                    new Problem(
                        503,
                        "cursor-ahead",
                        "This relay has not reached the cursor. Try again, or try another.")));
  }

  private boolean isReached(Cursor cursor) {
    return subscriber.loopFanout().snapshot().head().hasReached(cursor);
  }

  private void begin(Subscription wanted, Runnable done) {
    HistorySnapshot snapshot = subscriber.loopFanout().snapshot();
    boolean replays =
        wanted.cursor().map(cursor -> !cursor.equals(snapshot.head())).orElse(wanted.last() > 0);
    Optional<ChannelSelection> earlier =
        replays && subscriber.count() > 0 ? Optional.of(subscriber.selection()) : Optional.empty();
    wanted.channels().forEach(subscriber::add);
    wanted.patterns().forEach(subscriber::add);
    byte[] live =
        encoding
            .framing()
            .subscribed(subscriber.count(), encoding.partitions().format(snapshot.head()));
    if (replays) {
      writer.stream(
          snapshot,
          stored ->
              Iterators.concat(history(wanted, earlier, stored), Iterators.singletonIterator(live)),
          done);
    } else {
      subscriber.send(live);
      done.run();
    }
  }

  /**
   * Runs on a reader thread. What {@code earlier} subscriptions cover is left out, and with them
   * the messages carry no cursor: an old one would take those subscriptions back too.
   */
  private Iterator<byte[]> history(
      Subscription wanted, Optional<ChannelSelection> earlier, HistorySnapshot snapshot) {
    ChannelSelection selection =
        new ChannelSelection(
            wanted.channels(),
            wanted.patterns(),
            channel ->
                scope.contains(channel)
                    && !(earlier.isPresent() && earlier.get().contains(channel)));
    Replay replay =
        wanted
            .cursor()
            .map(cursor -> Replay.after(cursor, snapshot, selection))
            .orElseGet(
                () -> Replay.last(wanted.last(), snapshot, selection, encoding.filter().test()));
    Function<Stamp, byte[]> frames =
        new Function<>() {
          private Cursor cursor = replay.from();

          @Override
          public byte[] apply(Stamp stamp) {
            cursor = cursor.past(stamp);
            Message message = snapshot.message(stamp.channel(), stamp.seq());
            ByteBuf out = Unpooled.buffer(message.data().length + 256);
            encoding.write(
                message,
                new MessageContent(message.data()),
                earlier.isEmpty() ? cursor : null,
                out);
            return ByteBufUtil.getBytes(out);
          }
        };
    return Iterators.concat(
        Iterators.transform(replay.gaps(), this::gapNotice),
        Iterators.transform(replay.stamps(), frames::apply));
  }

  private byte[] gapNotice(Gap gap) {
    gaps.increment();
    ObjectNode body = Json.mapper().createObjectNode();
    if (gap instanceof Gap.Trimmed trimmed) {
      body.put("reason", "trimmed")
          .put("channel", trimmed.channel().toString())
          .put("nextSeq", trimmed.nextSeq());
    } else {
      body.put("reason", "expired");
    }
    return encoding.framing().notice("gap", body);
  }

  private void sendHeartbeat() {
    if (!writer.isStreaming()) {
      Cursor head = subscriber.loopFanout().snapshot().head();
      String cursor = subscriber.count() > 0 ? encoding.partitions().format(head) : null;
      subscriber.send(encoding.framing().heartbeat(cursor));
    }
  }

  private Future<?> endAt(Instant expiry) {
    return writer.after(
        Duration.between(Instant.now(), expiry),
        () -> end(new Problem(401, "invalid-token", "The token expired at " + expiry + ".")));
  }

  private void end(Problem problem) {
    writer.end(encoding.framing().closing(document(problem)));
  }
}
