package dev.penstock.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A loopback server that stands in for Confluent's schema registry. It requires basic
 * authentication, and implements only the calls that the tests need.
 */
public final class StandInRegistry implements AutoCloseable {
  /** The user and password that it accepts. */
  public static final String LOGIN = "reader:p@ss";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern SUBJECT = Pattern.compile("POST /subjects/([^/]+)(/versions)?");
  private static final Pattern SCHEMA = Pattern.compile("GET /schemas/ids/(\\d{1,9})");
  private static final int FIRST_ID = 100_001;

  private record Reply(int status, Map<String, Object> body) {
    static Reply error(int code, String message) {
      return new Reply(code / 100, Map.of("error_code", code, "message", message));
    }
  }

  private final HttpServer server;
  private final List<String> schemas = new ArrayList<>();
  private final Map<String, List<String>> subjects = new HashMap<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile boolean down;

  public StandInRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public URI urlWithLogin() {
    return URI.create(url().toString().replace("//", "//" + LOGIN.replace("@", "%40") + "@"));
  }

  /** Answers every request with a 500 until {@link #comeBack}. */
  public void goDown() {
    down = true;
  }

  public void comeBack() {
    down = false;
  }

  /** Returns how many requests came while it was down. */
  public int refusals() {
    return refusals.get();
  }

  public synchronized Set<String> subjects() {
    return Set.copyOf(subjects.keySet());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    Reply reply = answer(exchange);
    byte[] body = JSON.writeValueAsBytes(reply.body);
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
    exchange.sendResponseHeaders(reply.status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private synchronized Reply answer(HttpExchange exchange) throws IOException {
    if (down) {
      refusals.incrementAndGet();
      return Reply.error(50001, "Error in the backend data store");
    }
    String expected = "Basic " + Base64.getEncoder().encodeToString(LOGIN.getBytes(UTF_8));
    if (!expected.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return Reply.error(40101, "Unauthorized");
    }
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    Matcher byId = SCHEMA.matcher(request);
    if (byId.matches()) {
      int index = Integer.parseInt(byId.group(1)) - FIRST_ID;
      return index >= 0 && index < schemas.size()
          ? new Reply(200, Map.of("schema", schemas.get(index)))
          : Reply.error(40403, "Schema not found");
    }
    Matcher subject = SUBJECT.matcher(request);
    if (!subject.matches()) {
      return Reply.error(40400, "Not found");
    }
    String schema = JSON.readTree(exchange.getRequestBody()).path("schema").asText();
    return subject.group(2) == null
        ? find(subject.group(1), schema)
        : add(subject.group(1), schema);
  }

  private Reply find(String subject, String schema) {
    List<String> versions = subjects.getOrDefault(subject, List.of());
    if (!versions.contains(schema)) {
      return Reply.error(versions.isEmpty() ? 40401 : 40403, "Not found");
    }
    int version = versions.indexOf(schema) + 1;
    return new Reply(
        200, Map.of("subject", subject, "id", id(schema), "version", version, "schema", schema));
  }

  private Reply add(String subject, String schema) {
    List<String> versions = subjects.computeIfAbsent(subject, name -> new ArrayList<>());
    for (List<String> known : List.of(versions, schemas)) {
      if (!known.contains(schema)) {
        known.add(schema);
      }
    }
    return new Reply(200, Map.of("id", id(schema)));
  }

  private int id(String schema) {
    return FIRST_ID + schemas.indexOf(schema);
  }
}
