package dev.penstock.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.node.Json;
import dev.penstock.pipe.KeyedContext;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.schemas.relay.Publication;
import dev.penstock.serdes.AvroSerdes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.Serializer;

/**
 * An application's channels that carry one type of value. Clients cannot publish to them, and they
 * never expire. Declare each through {@link ChannelProvider}. Immutable.
 *
 * <pre>{@code
 * static final ChannelFamily<Order> ORDERS =
 *     ChannelFamily.onTopic("orders.*", "orders", Order.class, OrderView::of).keeping(500);
 *
 * flow.keyed("announce", (order, context) ->
 *     ORDERS.send(context, "orders." + order.getShop(), order), Channels.EXCHANGE);
 * }</pre>
 */
public final class ChannelFamily<V> {
  private final String glob;
  private final Optional<OwnTopic> topic;
  private final Function<? super V, byte[]> encode;
  private final int history;
  private final List<String> searchedFields;

  /**
   * The Kafka topic of a family that has its own.
   *
   * @param name what follows the namespace and a dot
   * @param json renders a value of {@code type} for subscribers
   */
  public record OwnTopic(
      String name, Class<? extends SpecificRecord> type, Function<SpecificRecord, byte[]> json) {}

  private ChannelFamily(
      String glob,
      Optional<OwnTopic> topic,
      Function<? super V, byte[]> encode,
      int history,
      List<String> searchedFields) {
    this.glob = glob;
    this.topic = topic;
    this.encode = encode;
    this.history = history;
    this.searchedFields = searchedFields;
  }

  /**
   * Returns a family whose values Kafka consumers read as Avro, from {@code <namespace>.<topic>}.
   *
   * @param glob the names of its channels, such as {@code orders.*}
   * @param view what subscribers get, as anything that {@link Json} writes. Each relay calls it, so
   *     it depends on the value alone.
   */
  public static <V extends SpecificRecord> ChannelFamily<V> onTopic(
      String glob, String topic, Class<V> type, Function<? super V, ?> view) {
    Serializer<V> avro = AvroSerdes.of(type).serializer();
    OwnTopic own = new OwnTopic(topic, type, value -> json(view.apply(type.cast(value))));
    return withDefaults(glob, Optional.of(own), value -> avro.serialize(topic, value));
  }

  /** Returns a family whose messages are JSON, on the topic that clients' channels share. */
  public static <V> ChannelFamily<V> ofJson(String glob, Function<? super V, ?> view) {
    return withDefaults(glob, Optional.empty(), value -> json(view.apply(value)));
  }

  /** Sets how many messages each channel keeps unless {@code --history} says. Default: 100. */
  public ChannelFamily<V> keeping(int messages) {
    if (messages < 1 || messages > RelayLimits.HISTORY) {
      throw new IllegalArgumentException(
          "A channel keeps 1 to %d messages, not %d".formatted(RelayLimits.HISTORY, messages));
    }
    return new ChannelFamily<>(glob, topic, encode, messages, searchedFields);
  }

  /** Names the top-level JSON fields in which {@code q=} looks for keywords. Default: all. */
  public ChannelFamily<V> searchedIn(String... fields) {
    return new ChannelFamily<>(glob, topic, encode, history, List.of(fields));
  }

  /**
   * Puts a value on a channel, exactly once, as part of the pipe's step. Values that one key sends
   * to one channel keep their order.
   *
   * @throws IllegalArgumentException if the channel is not one of this family
   */
  public void send(KeyedContext<?> context, String channel, V value) {
    send(context, channel, value, context.now());
  }

  /**
   * As {@link #send(KeyedContext, String, Object)}.
   *
   * @param origin when the value entered Penstock; the relay measures its latency from then
   */
  public void send(KeyedContext<?> context, String channel, V value, Instant origin) {
    ChannelName name = ChannelName.of(channel);
    if (!Glob.of(glob).matches(name) || name.bytes().length > RelayLimits.NAME_BYTES) {
      throw new IllegalArgumentException(
          "'%s' is not a name of up to %d bytes that matches %s"
              .formatted(channel, RelayLimits.NAME_BYTES, glob));
    }
    List<ByteBuffer> messages = List.of(ByteBuffer.wrap(encode.apply(value)));
    context.send(
        Channels.EXCHANGE,
        channel,
        new Publication(glob, messages, origin.toEpochMilli(), 0L, null));
  }

  public String glob() {
    return glob;
  }

  public Optional<OwnTopic> topic() {
    return topic;
  }

  public int history() {
    return history;
  }

  public List<String> searchedFields() {
    return searchedFields;
  }

  private static <V> ChannelFamily<V> withDefaults(
      String glob, Optional<OwnTopic> topic, Function<? super V, byte[]> encode) {
    return new ChannelFamily<>(glob, topic, encode, RelayLimits.DEFAULT_HISTORY, List.of());
  }

  private static byte[] json(Object view) {
    return Json.write(view).getBytes(UTF_8);
  }
}
