package dev.penstock.relay.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Frames server-sent events. Heartbeats carry an id but no data, which makes a browser update its
 * cursor without raising an event.
 */
enum SseFraming implements Framing {
  INSTANCE;

  @Override
  public void message(Consumer<ByteBuf> fields, @Nullable String cursor, ByteBuf out) {
    out.writeCharSequence(id(cursor) + "data: {", UTF_8);
    fields.accept(out);
    out.writeCharSequence("}\n\n", UTF_8);
  }

  @Override
  public byte[] notice(String type, ObjectNode body) {
    return ("event: " + type + "\ndata: " + Json.write(body) + "\n\n").getBytes(UTF_8);
  }

  @Override
  public byte[] subscribed(int count, String cursor) {
    return (": live\n" + id(cursor) + "\n").getBytes(UTF_8);
  }

  @Override
  public byte[] heartbeat(@Nullable String cursor) {
    return (": heartbeat\n" + id(cursor) + "\n").getBytes(UTF_8);
  }

  @Override
  public byte[] closing(Problem problem) {
    return notice("problem", MessageJson.problem(problem));
  }

  private static String id(@Nullable String cursor) {
    return cursor == null ? "" : "id: " + cursor + "\n";
  }
}
