package dev.penstock.relay.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.node.Problem;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What server-sent events and WebSocket frames differ in. */
interface Framing {
  /** Writes a message, whose {@link MessageJson} fields come from {@code fields}. */
  void message(Consumer<ByteBuf> fields, @Nullable String cursor, ByteBuf out);

  /** Returns something other than a message, such as a {@code gap}. */
  byte[] notice(String type, ObjectNode body);

  /** Returns what follows a subscription's history, when the connection has {@code count}. */
  byte[] subscribed(int count, String cursor);

  byte[] heartbeat(@Nullable String cursor);

  /** Returns the last bytes of a connection that ends with this problem document. */
  byte[] closing(Problem problem);
}
