package dev.penstock.relay.internal.resp;

import static dev.penstock.relay.internal.resp.Command.Kind.CONTROL;
import static dev.penstock.relay.internal.resp.Command.Kind.PLAIN;
import static dev.penstock.relay.internal.resp.Command.Kind.PUBLISH;
import static dev.penstock.relay.internal.resp.Command.Kind.SUBSCRIPTION;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Set;

/** Lists the supported Redis commands, and finds the one that a request names. */
final class CommandTable {
  private static final int LONGEST_QUOTE = 128;
  private static final Set<String> WITH_SUBCOMMANDS = Set.of("client", "command", "pubsub");

  private static final ImmutableMap<String, Command> BY_NAME =
      Maps.uniqueIndex(
          List.of(
              new Command("auth", -2, PLAIN, ConnectionCommands::auth),
              new Command("client|getname", 2, PLAIN, ConnectionCommands::getName),
              new Command("client|id", 2, PLAIN, ConnectionCommands::id),
              new Command("client|setinfo", 4, PLAIN, (session, request) -> session.ok()),
              new Command("client|setname", 3, PLAIN, ConnectionCommands::setName),
              new Command("command", 1, PLAIN, (session, request) -> describe(session)),
              new Command("discard", 1, CONTROL, Transaction::discard),
              new Command("echo", 2, PLAIN, ConnectionCommands::echo),
              new Command("exec", 1, CONTROL, Transaction::exec),
              new Command("hello", -1, PLAIN, ConnectionCommands::hello),
              new Command("info", -1, PLAIN, ConnectionCommands::info),
              new Command("lindex", 3, PLAIN, ListCommands::index),
              new Command("llen", 2, PLAIN, ListCommands::length),
              new Command("lrange", 4, PLAIN, ListCommands::range),
              new Command("multi", 1, CONTROL, Transaction::multi),
              new Command("ping", -1, PLAIN, ConnectionCommands::ping),
              new Command("psubscribe", -2, SUBSCRIPTION, PubSubCommands::subscribePatterns),
              new Command("publish", 3, PUBLISH, PubSubCommands::publish),
              new Command("pubsub|channels", -2, PLAIN, PubSubCommands::channels),
              new Command("pubsub|numpat", 2, PLAIN, PubSubCommands::countPatterns),
              new Command("pubsub|numsub", -2, PLAIN, PubSubCommands::countSubscribers),
              new Command("punsubscribe", -1, SUBSCRIPTION, PubSubCommands::unsubscribePatterns),
              new Command("quit", -1, CONTROL, ConnectionCommands::quit),
              new Command("reset", 1, CONTROL, ConnectionCommands::reset),
              new Command("select", 2, PLAIN, ConnectionCommands::select),
              new Command("subscribe", -2, SUBSCRIPTION, PubSubCommands::subscribe),
              new Command("unsubscribe", -1, SUBSCRIPTION, PubSubCommands::unsubscribe),
              new Command("xlen", 2, PLAIN, ListCommands::length),
              new Command("xrange", -4, PLAIN, StreamCommands::range),
              new Command("xread", -4, PLAIN, XreadCommand::start),
              new Command("xrevrange", -4, PLAIN, StreamCommands::range)),
          Command::name);

  private CommandTable() {}

  /** Returns the request's command, or throws the same error that Redis would give. */
  static Command find(Request request) {
    String name = request.keyword(0);
    Command command = name.contains("|") ? null : BY_NAME.get(name);
    if (WITH_SUBCOMMANDS.contains(name) && request.size() > 1) {
      command = BY_NAME.get(name + "|" + request.keyword(1));
      if (command == null) {
        throw new RespError(
            "ERR unknown subcommand '%s'. Try %s HELP."
                .formatted(cut(request.text(1), LONGEST_QUOTE), Ascii.toUpperCase(name)));
      }
    }
    if (command == null) {
      throw WITH_SUBCOMMANDS.contains(name) ? RespError.arity(name) : unknown(request);
    }
    if (!command.takes(request.size())) {
      throw RespError.arity(command.name());
    }
    return command;
  }

  /**
   * Answers {@code COMMAND} with each command's name and arity. Flags and key positions are left
   * empty.
   */
  private static void describe(Session session) {
    List<Command> plain = BY_NAME.values().stream().filter(c -> !c.name().contains("|")).toList();
    Reply reply = session.reply().array(plain.size());
    for (Command command : plain) {
      reply.array(6).bulk(command.name()).integer(command.arity());
      reply.array(0).integer(0).integer(0).integer(0);
    }
    session.send(reply);
  }

  private static RespError unknown(Request request) {
    StringBuilder arguments = new StringBuilder();
    for (int i = 1; i < request.size() && arguments.length() < LONGEST_QUOTE; i++) {
      arguments.append("'" + cut(request.text(i), LONGEST_QUOTE - arguments.length()) + "' ");
    }
    return new RespError(
        "ERR unknown command '%s', with args beginning with: %s"
            .formatted(cut(request.text(0), LONGEST_QUOTE), arguments));
  }

  private static String cut(String text, int length) {
    return Ascii.truncate(text, length, "");
  }
}
