package dev.penstock.relay.internal.sequence;

import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.schemas.relay.ChannelStamp;
import dev.penstock.schemas.relay.LaneHead;
import dev.penstock.schemas.relay.RepeatedPublish;
import dev.penstock.serdes.AvroSerdes;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;

/**
 * The records on a channel topic. This is a stored format.
 *
 * <pre>
 * key                 value        header
 * channel:seq         the message  penstock.stamp
 * channel:seq         none                           it has left the last N
 * penstock.expired:0  a name       penstock.expired  that channel is gone
 * penstock.repeat:0   none         penstock.repeat   the answer to a repeated publish
 * </pre>
 *
 * <p>The notice of an expiry has a value so that compaction keeps the newest one, which may be all
 * that is left to tell how far the partition's positions have counted.
 */
public final class ChannelRecords {
  public static final Header<ChannelStamp> STAMP = header("penstock.stamp", ChannelStamp.class);
  public static final Header<LaneHead> EXPIRED = header("penstock.expired", LaneHead.class);
  public static final Header<RepeatedPublish> REPEAT =
      header("penstock.repeat", RepeatedPublish.class);

  /** A Kafka header whose value is Avro. */
  public record Header<T>(String name, Serde<T> serde) {
    Map<String, byte[]> with(T value) {
      return Map.of(name, serde.serializer().serialize(name, value));
    }

    public Optional<T> in(Headers headers) {
      return Optional.ofNullable(headers.lastHeader(name))
          .map(header -> serde.deserializer().deserialize(name, header.value()));
    }
  }

  private ChannelRecords() {}

  static String key(String channel, long seq) {
    return channel + ":" + seq;
  }

  public static ChannelName channel(String key) {
    return ChannelName.of(key.substring(0, key.lastIndexOf(':')));
  }

  public static long seq(String key) {
    return Long.parseLong(key, key.lastIndexOf(':') + 1, key.length(), 10);
  }

  private static <T extends SpecificRecord> Header<T> header(String name, Class<T> type) {
    return new Header<>(name, AvroSerdes.of(type));
  }
}
