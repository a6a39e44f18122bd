package dev.penstock.relay.internal.resp;

/**
 * The commands that concern the connection itself, such as {@code HELLO}, {@code AUTH} and {@code
 * PING}.
 */
final class ConnectionCommands {
  /** The relay reports this version of Redis, because clients choose their features by it. */
  private static final String REDIS_VERSION = "7.0.15";

  private ConnectionCommands() {}

  static void ping(Session session, Request request) {
    if (request.size() > 2) {
      throw RespError.arity("ping");
    }
    Reply reply = session.reply();
    if (session.isInSubscribedMode()) {
      reply.array(2).bulk("pong").bulk(request.size() == 2 ? request.bytes(1) : new byte[0]);
    } else if (request.size() == 2) {
      reply.bulk(request.bytes(1));
    } else {
      reply.status("PONG");
    }
    session.send(reply);
  }

  static void echo(Session session, Request request) {
    session.send(session.reply().bulk(request.bytes(1)));
  }

  static void quit(Session session, Request request) {
    session.subscriber().writer().end(session.reply().status("OK").bytes());
  }

  static void reset(Session session, Request request) {
    session.transaction().clear();
    session.subscriber().clear();
    session.auth().reset();
    session.setProtocol(2);
    session.send(session.reply().status("RESET"));
  }

  static void select(Session session, Request request) {
    if (request.integer(1) < 0) {
      throw new RespError("ERR DB index is out of range");
    }
    session.ok();
  }

  /** Answers {@code AUTH}. The password is taken as a token, and a user name is ignored. */
  static void auth(Session session, Request request) {
    if (request.size() > 3) {
      throw RespError.syntax();
    }
    session.auth().logIn(request.text(request.size() - 1));
    session.ok();
  }

  static void hello(Session session, Request request) {
    long version =
        request.size() == 1
            ? session.protocol()
            : request.integer(1, "ERR Protocol version is not an integer or out of range");
    if (version != 2 && version != 3) {
      throw new RespError("NOPROTO unsupported protocol version");
    }
    for (int at = 2; at < request.size(); at++) {
      if (request.keyword(at).equals("auth") && at + 2 < request.size()) {
        at += 2;
        session.auth().logIn(request.text(at));
      } else if (request.keyword(at).equals("setname") && at + 1 < request.size()) {
        session.auth().rename(request.text(++at));
      } else {
        throw new RespError("ERR Syntax error in HELLO option '" + request.text(at) + "'");
      }
    }
    session.auth().checkAuthenticated();
    session.setProtocol((int) version);
    Reply reply = session.reply().map(7);
    reply.bulk("server").bulk("redis").bulk("version").bulk(REDIS_VERSION);
    reply.bulk("proto").integer(version).bulk("id").integer(session.id());
    reply.bulk("mode").bulk("standalone").bulk("role").bulk("master").bulk("modules").array(0);
    session.send(reply);
  }

  static void info(Session session, Request request) {
    String text =
        """
        # Server
        redis_version:%s
        redis_mode:standalone
        penstock_version:%s

        # Persistence
        loading:0

        # Replication
        role:master
        """
            .formatted(REDIS_VERSION, session.server().version());
    session.send(session.reply().verbatim(text.replace("\n", "\r\n")));
  }

  static void id(Session session, Request request) {
    session.send(session.reply().integer(session.id()));
  }

  static void setName(Session session, Request request) {
    session.auth().rename(request.text(2));
    session.ok();
  }

  static void getName(Session session, Request request) {
    String name = session.auth().name();
    session.send(name.isEmpty() ? session.reply().nullBulk() : session.reply().bulk(name));
  }
}
