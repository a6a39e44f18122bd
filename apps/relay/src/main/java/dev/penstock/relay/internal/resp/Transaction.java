package dev.penstock.relay.internal.resp;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Queues the commands between {@code MULTI} and {@code EXEC}, because some clients put those around
 * every pipeline. The commands run in order but not atomically: each publish succeeds or fails
 * separately.
 */
final class Transaction {
  private static final long MOST_BYTES = 16 << 20;
  private static final int BYTES_PER_WORD = 32;

  private final Deque<Request> queued = new ArrayDeque<>(1);
  private long bytes;
  private boolean collecting;
  private boolean failed;

  static void multi(Session session, Request request) {
    Transaction transaction = session.transaction();
    if (transaction.collecting) {
      session.send(session.reply().error("ERR MULTI calls can not be nested"));
    } else if (session.subscriber().count() > 0) {
      throw new RespError("ERR MULTI is not allowed on a connection that has subscriptions");
    } else {
      transaction.clear();
      transaction.collecting = true;
      session.ok();
    }
  }

  static void exec(Session session, Request request) {
    Transaction transaction = session.transaction();
    if (!transaction.collecting) {
      throw new RespError("ERR EXEC without MULTI");
    }
    transaction.collecting = false;
    if (transaction.failed) {
      transaction.clear();
      throw new RespError("EXECABORT Transaction discarded because of previous errors.");
    }
    session.send(session.reply().array(transaction.queued.size()));
  }

  static void discard(Session session, Request request) {
    if (!session.transaction().collecting) {
      throw new RespError("ERR DISCARD without MULTI");
    }
    session.transaction().clear();
    session.ok();
  }

  boolean isCollecting() {
    return collecting;
  }

  void add(Command command, Request request) {
    if (command.kind() == Command.Kind.SUBSCRIPTION) {
      throw new RespError("ERR Command not allowed inside a transaction");
    }
    bytes += request.words().stream().mapToLong(word -> word.length + BYTES_PER_WORD).sum();
    if (bytes > MOST_BYTES) {
      throw new RespError("ERR a transaction has at most " + MOST_BYTES + " bytes");
    }
    queued.add(request);
  }

  /**
   * Records that a command was refused. If that happens after {@code MULTI}, the {@code EXEC}
   * fails.
   */
  void markFailed() {
    failed = true;
  }

  /** Returns the next queued command once {@code EXEC} has been received, and otherwise null. */
  @Nullable Request next() {
    return collecting ? null : queued.peek();
  }

  void started() {
    queued.remove();
  }

  void clear() {
    queued.clear();
    bytes = 0;
    collecting = false;
    failed = false;
  }
}
