package dev.penstock.relay.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.penstock.node.Caller;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.Content;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.Scope;
import dev.penstock.relay.internal.channel.Selection;
import dev.penstock.relay.internal.channel.Stamp;
import dev.penstock.relay.internal.fanout.Outbox;
import dev.penstock.relay.internal.fanout.Subscriber;
import dev.penstock.relay.internal.fanout.Wait;
import dev.penstock.relay.internal.history.Gap;
import dev.penstock.relay.internal.history.Replay;
import dev.penstock.relay.internal.history.View;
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
final class Listener {
  /** How long a relay that is behind a cursor has to reach it. */
  private static final Duration CATCH_UP = Duration.ofSeconds(30);

  private final Subscriber subscriber;
  private final Outbox outbox;
  private final Scope scope;
  private final JsonEncoding encoding;
  private final Counter gaps;
  private @Nullable Wait lagging;

  Listener(
      Subscriber subscriber,
      Caller caller,
      JsonEncoding encoding,
      Duration heartbeat,
      Counter gaps) {
    this.subscriber = subscriber;
    this.outbox = subscriber.outbox();
    this.scope = Scope.of(caller.subscribe());
    this.encoding = encoding;
    this.gaps = gaps;
    subscriber.allow(scope);
    subscriber.encodeWith(match -> encoding);
    Future<?> beats = outbox.every(heartbeat, this::beat);
    Optional<Future<?>> expiry = caller.expiry().map(this::endAt);
    outbox.onClose(
        () -> {
          beats.cancel(false);
          expiry.ifPresent(timer -> timer.cancel(false));
          Optional.ofNullable(lagging).ifPresent(Wait::cancel);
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
    lagging = null;
    if (!outbox.isOpen()) {
      return;
    }
    if (wanted.cursor().map(this::isReached).orElse(true)) {
      begin(wanted, done);
      return;
    }
    outbox.flush();
    lagging =
        Wait.until(
            subscriber,
            () -> isReached(wanted.cursor().orElseThrow()),
            CATCH_UP,
            () -> subscribe(wanted, done),
            () ->
                end(
                    new Problem(
                        503,
                        "cursor-ahead",
                        "This relay has not reached the cursor. Try again, or try another.")));
  }

  private boolean isReached(Cursor cursor) {
    return subscriber.hub().view().head().hasReached(cursor);
  }

  private void begin(Subscription wanted, Runnable done) {
    View view = subscriber.hub().view();
    boolean replays =
        wanted.cursor().map(cursor -> !cursor.equals(view.head())).orElse(wanted.last() > 0);
    Optional<Selection> earlier =
        replays && subscriber.count() > 0 ? Optional.of(subscriber.selection()) : Optional.empty();
    wanted.channels().forEach(subscriber::add);
    wanted.patterns().forEach(subscriber::add);
    byte[] live =
        encoding.framing().subscribed(subscriber.count(), encoding.lanes().format(view.head()));
    if (replays) {
      outbox.stream(
          view,
          held ->
              Iterators.concat(history(wanted, earlier, held), Iterators.singletonIterator(live)),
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
  private Iterator<byte[]> history(Subscription wanted, Optional<Selection> earlier, View view) {
    Selection selection =
        new Selection(
            wanted.channels(),
            wanted.patterns(),
            channel ->
                scope.contains(channel)
                    && !(earlier.isPresent() && earlier.get().contains(channel)));
    Replay replay =
        wanted
            .cursor()
            .map(cursor -> Replay.after(cursor, view, selection))
            .orElseGet(() -> Replay.last(wanted.last(), view, selection, encoding.filter().test()));
    Function<Stamp, byte[]> frames =
        new Function<>() {
          private Cursor cursor = replay.from();

          @Override
          public byte[] apply(Stamp stamp) {
            cursor = cursor.past(stamp);
            Message message = view.message(stamp.channel(), stamp.seq());
            ByteBuf out = Unpooled.buffer(message.data().length + 256);
            encoding.write(
                message, new Content(message.data()), earlier.isEmpty() ? cursor : null, out);
            return ByteBufUtil.getBytes(out);
          }
        };
    return Iterators.concat(
        Iterators.transform(replay.gaps(), this::announce),
        Iterators.transform(replay.stamps(), frames::apply));
  }

  private byte[] announce(Gap gap) {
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

  private void beat() {
    if (!outbox.isStreaming()) {
      Cursor head = subscriber.hub().view().head();
      String cursor = subscriber.count() > 0 ? encoding.lanes().format(head) : null;
      subscriber.send(encoding.framing().heartbeat(cursor));
    }
  }

  private Future<?> endAt(Instant expiry) {
    return outbox.after(
        Duration.between(Instant.now(), expiry),
        () -> end(new Problem(401, "invalid-token", "The token expired at " + expiry + ".")));
  }

  private void end(Problem problem) {
    outbox.end(encoding.framing().farewell(document(problem)));
  }
}
