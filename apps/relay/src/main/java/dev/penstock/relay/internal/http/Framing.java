package dev.penstock.relay.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.node.Problem;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Wraps messages and notices as server-sent events or as WebSocket frames. The two protocols differ
 * in nothing else.
 */
interface Framing {
  /** Writes a message. The callback {@code fields} writes the fields of its JSON object. */
  void message(Consumer<ByteBuf> fields, @Nullable String cursor, ByteBuf out);

  /** Returns an event that is not a message, such as a {@code gap}. */
  byte[] notice(String type, ObjectNode body);

  /**
   * Returns the marker that separates a subscription's history from its live messages.
   *
   * @param count how many channels and patterns the connection now has
   */
  byte[] subscribed(int count, String cursor);

  byte[] heartbeat(@Nullable String cursor);

  /** Returns the last bytes of a connection that is closed because of this problem. */
  byte[] closing(Problem problem);
}
