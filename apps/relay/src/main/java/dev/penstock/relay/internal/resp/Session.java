package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.Limits;
import dev.penstock.relay.internal.fanout.Subscriber;
import dev.penstock.relay.internal.fanout.Wait;
import dev.penstock.relay.internal.history.View;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one client's commands, so that their replies come in order. Publishes overlap one another,
 * and so share commits; any other command waits for all before it. Confined to its event loop.
 */
final class Session {
  /** Room for a token, from a client that has shown none. */
  private static final int SHORT_WORD = 16 << 10;

  private final Services services;
  private final long id;
  private final Subscriber subscriber;
  private final Runnable wake;
  private final Identity identity;
  private final Publishes publishes;
  private final Transaction transaction = new Transaction();
  private int protocol = 2;
  private boolean busy;
  private @Nullable Wait blocked;

  /** Makes a session that runs {@code wake} when it may take commands again. */
  Session(Services services, long id, Subscriber subscriber, Runnable wake) {
    this.services = services;
    this.id = id;
    this.subscriber = subscriber;
    this.wake = wake;
    this.identity = new Identity(services.access(), subscriber);
    this.publishes = new Publishes(services.publisher(), subscriber.outbox(), wake);
    subscriber.encodeWith(match -> new Pushes(protocol, match));
    subscriber.outbox().onClose(this::unblock);
  }

  /** Runs what it can of a transaction, and says whether it is ready for a new command. */
  boolean advance() {
    while (!busy && !subscriber.isBehind()) {
      Request queued = transaction.next();
      if (queued == null) {
        return true;
      }
      if (!offer(queued)) {
        return false;
      }
      transaction.started();
    }
    return false;
  }

  /** Starts a command, or returns false if it has to wait for publishes. */
  boolean offer(Request request) {
    try {
      Command command = admit(request);
      boolean queued = transaction.isCollecting() && command.kind() != Command.Kind.CONTROL;
      boolean overlaps = command.kind() == Command.Kind.PUBLISH && !queued;
      if (overlaps ? publishes.isFull() : !publishes.isEmpty()) {
        return false;
      }
      if (queued) {
        transaction.add(command, request);
        send(reply().status("QUEUED"));
      } else {
        command.action().accept(this, request);
      }
    } catch (Refusal refusal) {
      if (publishes.isFull()) {
        return false;
      }
      transaction.spoil();
      publishes.addReply(refusal.reply());
    }
    return true;
  }

  void flush() {
    publishes.send();
    subscriber.outbox().flush();
  }

  boolean isIdle() {
    return !busy && publishes.isEmpty() && transaction.next() == null && !subscriber.isBehind();
  }

  boolean isBlocked() {
    return blocked != null;
  }

  int longestWord() {
    return identity.isKnown() ? Limits.MESSAGE_BYTES : SHORT_WORD;
  }

  Reply reply() {
    return new Reply(protocol);
  }

  void send(Reply reply) {
    subscriber.outbox().queue(reply.bytes());
  }

  void ok() {
    send(reply().status("OK"));
  }

  /** Answers from the history; the function runs on a reader thread. */
  void read(Function<View, Iterator<byte[]>> pieces) {
    read(pieces, this::resume);
  }

  /** As {@link #read(Function)}, but the command goes on until {@link #resume}. */
  void read(Function<View, Iterator<byte[]>> pieces, Runnable then) {
    unblock();
    busy = true;
    subscriber.outbox().stream(subscriber.hub().view(), pieces, then);
  }

  /** Holds the current command until the wait's outcome resumes it. */
  void block(Wait wait) {
    blocked = wait;
    wake.run();
  }

  void resume() {
    unblock();
    busy = false;
    wake.run();
  }

  /** Says whether only the subscribe family may be used, as RESP2 has no other way to push. */
  boolean isListeningOnly() {
    return protocol == 2 && subscriber.count() > 0;
  }

  int protocol() {
    return protocol;
  }

  void speak(int version) {
    protocol = version;
  }

  long id() {
    return id;
  }

  Services services() {
    return services;
  }

  Subscriber subscriber() {
    return subscriber;
  }

  Identity identity() {
    return identity;
  }

  Publishes publishes() {
    return publishes;
  }

  Transaction transaction() {
    return transaction;
  }

  private Command admit(Request request) {
    if (request.refusal().isPresent()) {
      throw request.refusal().get();
    }
    Command command = Commands.find(request);
    if (!command.needsNoToken()) {
      identity.checkWelcome();
    }
    if (isListeningOnly() && !command.isAllowedWhileListening()) {
      throw new Refusal(
          "ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context"
              .formatted(command.name()));
    }
    return command;
  }

  private void unblock() {
    if (blocked != null) {
      blocked.cancel();
      blocked = null;
    }
  }
}
