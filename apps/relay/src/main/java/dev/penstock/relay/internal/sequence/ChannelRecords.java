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
 * Defines the keys and headers of the records on a channel topic. This is a stored format.
 *
 * <pre>
 * key                 value        header            meaning
 * channel:seq         the message  penstock.stamp    a new message
 * channel:seq         none         none              the message has been trimmed
 * penstock.expired:0  a name       penstock.expired  that channel has expired
 * penstock.repeat:0   none         penstock.repeat   an idempotency key was used again
 * </pre>
 *
 * <p>An expiry notice has a value so that compaction keeps the newest one. If every channel of a
 * partition has expired, that notice is the only record of the partition's last position.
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
