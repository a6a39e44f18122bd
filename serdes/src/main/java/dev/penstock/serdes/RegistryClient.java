package dev.penstock.serdes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The three calls of a schema registry's REST API that serdes need. Thread-safe. */
final class RegistryClient {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryClient.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int SCHEMA_NOT_FOUND = 40403;

  /** A stream thread waits this long, well inside its transaction's timeout. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** After a failure, calls fail at once for this long, so that they do not each wait. */
  private static final Duration FAIL_FAST_FOR = Duration.ofSeconds(1);

  private static final class Unavailable extends RetriableException {
    Unavailable(String message) {
      super(message);
    }
  }

  private record Reply(int status, JsonNode body) {}

  private record Outage(String message, long nanoTime) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String base;
  private final Optional<String> authorization;
  private volatile @Nullable Outage outage;

  RegistryClient(URI url) {
    String port = url.getPort() == -1 ? "" : ":" + url.getPort();
    base = url.getScheme() + "://" + url.getHost() + port + url.getRawPath().replaceAll("/$", "");
    authorization =
        Optional.ofNullable(url.getUserInfo())
            .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  /**
   * Returns a schema's id. It looks the schema up before it registers it, so that a login which may
   * only read is enough for a schema that is already there.
   */
  int idOf(String subject, Schema schema) {
    String path = "/subjects/" + URLEncoder.encode(subject, UTF_8);
    HttpRequest.BodyPublisher body =
        BodyPublishers.ofString(
            JSON.createObjectNode().put("schema", schema.toString()).toString());
    Reply reply = send(request(path).POST(body));
    if (reply.status == 404) {
      reply = send(request(path + "/versions").POST(body));
    }
    return field(reply, "id", "the subject " + subject).asInt();
  }

  Schema schema(int id) {
    Reply reply = send(request("/schemas/ids/" + id));
    if (reply.body.path("error_code").asInt() == SCHEMA_NOT_FOUND) {
      throw new SerializationException("The schema registry has no schema " + id);
    }
    return new Schema.Parser().parse(field(reply, "schema", "the schema " + id).asText());
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path))
            .header("Accept", MEDIA_TYPE)
            .header("Content-Type", MEDIA_TYPE);
    authorization.ifPresent(value -> request.header("Authorization", value));
    return request;
  }

  private Reply send(HttpRequest.Builder request) {
    Outage last = outage;
    if (last != null && System.nanoTime() - last.nanoTime < FAIL_FAST_FOR.toNanos()) {
      throw new Unavailable(last.message);
    }
    // A request's own timeout would end at the headers, and not cover a body that stalls.
    CompletableFuture<HttpResponse<String>> pending =
        http.sendAsync(request.build(), BodyHandlers.ofString());
    try {
      HttpResponse<String> response = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      return new Reply(response.statusCode(), parse(response.body()));
    } catch (ExecutionException e) {
      throw fail("cannot be reached (" + e.getCause() + ")");
    } catch (TimeoutException e) {
      throw fail("did not answer in " + TIMEOUT.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable("Interrupted while waiting for the schema registry");
    } finally {
      pending.cancel(true);
    }
  }

  private JsonNode field(Reply reply, String name, String about) {
    if (reply.status != 200 || !reply.body.hasNonNull(name)) {
      String why = reply.body.path("message").asText("no " + name + " in its reply");
      throw fail("answered HTTP " + reply.status + " about " + about + " (" + why + ")");
    }
    if (outage != null) {
      outage = null;
      LOG.info("The schema registry at {} answers again.", base);
    }
    return reply.body.get(name);
  }

  private Unavailable fail(String problem) {
    String message = "The schema registry at " + base + " " + problem;
    Outage last = outage;
    outage = new Outage(message, System.nanoTime());
    if (last == null) {
      LOG.warn("{}. Records wait until that is put right.", message);
    }
    return new Unavailable(message);
  }

  /** A proxy's error page is not JSON, and its status says enough. */
  private static JsonNode parse(String body) {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      return JSON.missingNode();
    }
  }
}
