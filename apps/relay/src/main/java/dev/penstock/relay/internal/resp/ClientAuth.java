package dev.penstock.relay.internal.resp;

import dev.penstock.node.Access;
import dev.penstock.node.Caller;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.relay.internal.channel.Scope;
import dev.penstock.relay.internal.fanout.Subscriber;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Who a Redis client is, and which channels it may use. Confined to its event loop. */
final class ClientAuth {
  private final Access access;
  private final Subscriber subscriber;
  private Caller caller;
  private Scope readable;
  private Scope writable;
  private Optional<Future<?>> expiry = Optional.empty();
  private String name = "";

  ClientAuth(Access access, Subscriber subscriber) {
    this.access = access;
    this.subscriber = subscriber;
    setCaller(access.withoutToken());
    subscriber.writer().onClose(this::cancelExpiry);
  }

  void logIn(String token) {
    try {
      setCaller(access.withToken(token));
    } catch (Problem refused) {
      throw new RespError("WRONGPASS " + refused.detail());
    }
  }

  void reset() {
    setCaller(access.withoutToken());
    name = "";
  }

  String name() {
    return name;
  }

  void rename(String given) {
    if (!given.matches("[!-~]*")) {
      throw new RespError(
          "ERR Client names cannot contain spaces, newlines or special characters.");
    }
    name = given;
  }

  boolean isKnown() {
    return caller.kind() != Caller.Kind.ANONYMOUS;
  }

  /** Says whether it has shown a token, or needs none to read some channels. */
  boolean mayRunCommands() {
    return isKnown() || !readable.isEmpty();
  }

  void checkAuthenticated() {
    if (!mayRunCommands()) {
      throw new RespError("NOAUTH Authentication required.");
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
    if (name.length > RelayLimits.NAME_BYTES) {
      throw new RespError("ERR " + RelayLimits.nameTooLong().detail());
    }
    return name;
  }

  private RespError mayNot(String action) {
    return new RespError((isKnown() ? "NOPERM " : "NOAUTH ") + caller.mayNot(action).detail());
  }

  private void setCaller(Caller next) {
    caller = next;
    readable = Scope.of(next.subscribe());
    writable = Scope.of(next.publish());
    subscriber.allow(readable);
    cancelExpiry();
    expiry = next.expiry().map(this::endAt);
  }

  private Future<?> endAt(Instant end) {
    byte[] last = new RespError("NOAUTH The token expired at " + end + ".").reply();
    return subscriber
        .writer()
        .after(Duration.between(Instant.now(), end), () -> subscriber.writer().end(last));
  }

  private void cancelExpiry() {
    expiry.ifPresent(timer -> timer.cancel(false));
  }
}
