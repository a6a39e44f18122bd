package dev.penstock.relay.internal.resp;

import dev.penstock.node.Access;
import dev.penstock.node.Caller;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Limits;
import dev.penstock.relay.internal.channel.Scope;
import dev.penstock.relay.internal.fanout.Subscriber;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Who a Redis client is, and which channels it may use. Confined to its event loop. */
final class Identity {
  private final Access access;
  private final Subscriber subscriber;
  private Caller caller;
  private Scope readable;
  private Scope writable;
  private Optional<Future<?>> expiry = Optional.empty();
  private String name = "";

  Identity(Access access, Subscriber subscriber) {
    this.access = access;
    this.subscriber = subscriber;
    become(access.withoutToken());
    subscriber.outbox().onClose(this::cancelExpiry);
  }

  void logIn(String token) {
    try {
      become(access.withToken(token));
    } catch (Problem refused) {
      throw new Refusal("WRONGPASS " + refused.detail());
    }
  }

  void reset() {
    become(access.withoutToken());
    name = "";
  }

  String name() {
    return name;
  }

  void rename(String given) {
    if (!given.matches("[!-~]*")) {
      throw new Refusal("ERR Client names cannot contain spaces, newlines or special characters.");
    }
    name = given;
  }

  boolean isKnown() {
    return caller.kind() != Caller.Kind.ANONYMOUS;
  }

  /** Says whether it has shown a token, or needs none to read some channels. */
  boolean isWelcome() {
    return isKnown() || !readable.isEmpty();
  }

  void checkWelcome() {
    if (!isWelcome()) {
      throw new Refusal("NOAUTH Authentication required.");
    }
  }

  boolean mayRead(ChannelName channel) {
    return readable.contains(channel);
  }

  ChannelName readableChannel(byte[] given) {
    ChannelName channel = ChannelName.of(checkLength(given));
    if (!mayRead(channel)) {
      throw mayNot("read the channel " + channel);
    }
    return channel;
  }

  Glob readablePattern(byte[] given) {
    Glob pattern = Glob.of(checkLength(given));
    if (!readable.mayOverlap(pattern)) {
      throw mayNot("read the channels " + pattern);
    }
    return pattern;
  }

  ChannelName writableChannel(byte[] given) {
    ChannelName channel = ChannelName.of(checkLength(given));
    if (!writable.contains(channel)) {
      throw mayNot("publish to the channel " + channel);
    }
    return channel;
  }

  static byte[] checkLength(byte[] name) {
    if (name.length > Limits.NAME_BYTES) {
      throw new Refusal("ERR " + Limits.nameTooLong().detail());
    }
    return name;
  }

  private Refusal mayNot(String action) {
    return new Refusal((isKnown() ? "NOPERM " : "NOAUTH ") + caller.mayNot(action).detail());
  }

  private void become(Caller next) {
    caller = next;
    readable = Scope.of(next.subscribe());
    writable = Scope.of(next.publish());
    subscriber.allow(readable);
    cancelExpiry();
    expiry = next.expiry().map(this::endAt);
  }

  private Future<?> endAt(Instant end) {
    byte[] last = new Refusal("NOAUTH The token expired at " + end + ".").reply();
    return subscriber
        .outbox()
        .after(Duration.between(Instant.now(), end), () -> subscriber.outbox().end(last));
  }

  private void cancelExpiry() {
    expiry.ifPresent(timer -> timer.cancel(false));
  }
}
