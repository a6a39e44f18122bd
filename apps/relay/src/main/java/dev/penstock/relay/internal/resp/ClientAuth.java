package dev.penstock.relay.internal.resp;

import dev.penstock.node.Access;
import dev.penstock.node.Caller;
import dev.penstock.node.Problem;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.relay.internal.fanout.Subscriber;

/**
 * Logs a Redis client in, keeps its name, and checks the channels that its commands use. Only the
 * connection's event loop may use it.
 */
final class ClientAuth {
  private final Access access;
  private final Subscriber subscriber;
  private String clientName = "";

  ClientAuth(Access access, Subscriber subscriber) {
    this.access = access;
    this.subscriber = subscriber;
    setCaller(access.withoutToken());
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
    clientName = "";
  }

  String name() {
    return clientName;
  }

  void rename(String given) {
    if (!given.matches("[!-~]*")) {
      throw new RespError(
          "ERR Client names cannot contain spaces, newlines or special characters.");
    }
    clientName = given;
  }

  boolean isKnown() {
    return subscriber.permissions().caller().kind() != Caller.Kind.ANONYMOUS;
  }

  /** Refuses a client that has sent no token, unless there are public channels that it may read. */
  void checkAuthenticated() {
    if (!isKnown() && subscriber.permissions().readable().isEmpty()) {
      throw new RespError("NOAUTH Authentication required.");
    }
  }

  ChannelName readableChannel(byte[] name) {
    return subscriber.permissions().checkRead(ChannelName.of(RelayLimits.checkLength(name)));
  }

  Glob readablePattern(byte[] pattern) {
    return subscriber.permissions().checkRead(Glob.of(RelayLimits.checkLength(pattern)));
  }

  ChannelName writableChannel(byte[] name) {
    return subscriber.permissions().checkPublish(ChannelName.of(RelayLimits.checkLength(name)));
  }

  private void setCaller(Caller caller) {
    subscriber.authorize(caller, expired -> RespError.of(expired).reply());
  }
}
