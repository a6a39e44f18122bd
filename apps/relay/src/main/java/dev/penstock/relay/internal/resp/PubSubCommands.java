package dev.penstock.relay.internal.resp;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.relay.internal.fanout.Subscriber;
import dev.penstock.relay.internal.fanout.SubscriberCounts;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The commands that publish, subscribe and unsubscribe, and {@code PUBSUB}. */
final class PubSubCommands {
  private PubSubCommands() {}

  static void publish(Session session, Request request) {
    session.publishes().add(session.auth().writableChannel(request.bytes(1)), request.bytes(2));
  }

  static void subscribe(Session session, Request request) {
    List<ChannelName> channels =
        request.from(1).stream().map(session.auth()::readableChannel).toList();
    checkRoom(session, Set.copyOf(channels), Set.of());
    confirm(session, "subscribe", channels, ChannelName::bytes, session.subscriber()::add);
  }

  static void subscribePatterns(Session session, Request request) {
    List<Glob> patterns = request.from(1).stream().map(session.auth()::readablePattern).toList();
    checkRoom(session, Set.of(), Set.copyOf(patterns));
    confirm(session, "psubscribe", patterns, Glob::bytes, session.subscriber()::add);
  }

  static void unsubscribe(Session session, Request request) {
    Subscriber subscriber = session.subscriber();
    List<ChannelName> channels = givenOrAll(request, ChannelName::of, subscriber.channels());
    confirm(session, "unsubscribe", channels, ChannelName::bytes, subscriber::remove);
  }

  static void unsubscribePatterns(Session session, Request request) {
    Subscriber subscriber = session.subscriber();
    List<Glob> patterns = givenOrAll(request, Glob::of, subscriber.patterns());
    confirm(session, "punsubscribe", patterns, Glob::bytes, subscriber::remove);
  }

  static void channels(Session session, Request request) {
    if (request.size() > 3) {
      throw new RespError(
          "ERR unknown subcommand or wrong number of arguments for '%s'. Try PUBSUB HELP."
              .formatted(request.text(1)));
    }
    Glob pattern = request.size() == 3 ? Glob.of(RelayLimits.checkLength(request.bytes(2))) : null;
    List<ChannelName> active =
        counts(session).channels().elementSet().stream()
            .filter(channel -> pattern == null || pattern.matches(channel))
            .filter(session.subscriber().permissions().readable()::contains)
            .sorted()
            .toList();
    Reply reply = session.reply().array(active.size());
    active.forEach(channel -> reply.bulk(channel.bytes()));
    session.send(reply);
  }

  static void countSubscribers(Session session, Request request) {
    Reply reply = session.reply().array(2L * request.from(2).size());
    for (byte[] name : request.from(2)) {
      ChannelName channel = session.auth().readableChannel(name);
      reply.bulk(name).integer(counts(session).channels().count(channel));
    }
    session.send(reply);
  }

  static void countPatterns(Session session, Request request) {
    session.send(session.reply().integer(counts(session).patterns().elementSet().size()));
  }

  private static <T> List<T> givenOrAll(
      Request request, Function<byte[], T> parse, Collection<T> current) {
    return request.size() == 1
        ? List.copyOf(current)
        : request.from(1).stream().map(parse).toList();
  }

  private static <T> void confirm(
      Session session, String kind, List<T> names, Function<T, byte[]> bytes, Consumer<T> change) {
    Reply reply = session.reply();
    if (names.isEmpty()) {
      reply.push(3).bulk(kind).nullBulk().integer(session.subscriber().count());
    }
    for (T name : names) {
      change.accept(name);
      reply.push(3).bulk(kind).bulk(bytes.apply(name)).integer(session.subscriber().count());
    }
    session.send(reply);
  }

  private static void checkRoom(Session session, Set<ChannelName> channels, Set<Glob> patterns) {
    int total = session.subscriber().countWith(channels, patterns);
    session.server().fanout().limits().checkSubscriptions(total);
  }

  private static SubscriberCounts counts(Session session) {
    return session.server().fanout().counts();
  }
}
