package dev.penstock.cli;

import static com.google.common.base.Preconditions.checkState;
import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.cli.Shop.Kind;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.SchemaNormalization;

/**
 * Leaves a data folder with work in flight, and writes down what its users knew at that moment.
 * {@code src/test/formats/make} runs it on a release, and {@link FormatIT} opens the result.
 */
final class FormatMaker {
  private static final String CENTURY = Shop.CENTURY.toDays() + "d";
  private static final int DEAD_LETTERS = 6;

  private final Shop shop = new Shop(Shop.Era.BEFORE_UPGRADE);
  private final ObjectNode known = Json.mapper().createObjectNode();

  private FormatMaker() {}

  /** Takes the data folder to make, and the folder for the other files. */
  public static void main(String[] arguments) throws IOException {
    new FormatMaker().make(Path.of(arguments[0]), Path.of(arguments[1]));
  }

  private void make(Path data, Path out) throws IOException {
    try (ShopNode node = new ShopNode(data, shop, Map.of("channel-expiry", CENTURY))) {
      Files.write(out.resolve("names.txt"), node.names());
      followAFeed(node.api());
      publishNotes(node.api());
      node.api().send("POST", "/api/pipelines/factorial-sum/jobs?wait=1m", 5);
      node.api().send("POST", "/api/pipelines/factorial-sum/jobs?wait=1m", -1);
      beginAShipment(node);
      placeOrders(node);
      noteDeadLetters(node.api());
      noteIdempotencyKeys(node);
      beginShortWaits(node);
    }
    try (ShopNode node = new ShopNode(data, shop, Map.of("sets", "factorial-sum.jobs"))) {
      leaveRecordsUnread(node);
      checkState(node.records("shop.events").isEmpty(), "Work ended that was to stay in flight");
    }
    Files.writeString(out.resolve("known.json"), known.toPrettyString() + "\n");
    Files.write(
        out.resolve("schemas.jsonl"),
        BundledSchemas.byName().values().stream()
            .map(SchemaNormalization::toParsingForm)
            .sorted()
            .toList());
  }

  /** The feed is left paused, because its port will be someone else's when the data is opened. */
  private void followAFeed(ApiClient api) throws IOException {
    try (OneFeed publisher = new OneFeed()) {
      String id =
          api.send("POST", "/api/feeds", Map.of("url", publisher.url())).path("id").asText();
      OneFeed.awaitItemAt(api);
      api.send("PATCH", "/api/feeds/" + id, Map.of("paused", true));
    }
    known.set("news", api.get("/api/channels/news_all"));
  }

  /** A subscriber has read the first note, and not the second. */
  private void publishNotes(ApiClient api) {
    api.send("POST", "/api/channels/notes", Map.of("text", "read"));
    JsonNode history =
        await()
            .atMost(ofMinutes(2))
            .until(() -> api.get("/api/channels/notes"), page -> !page.path("items").isEmpty());
    known.set("notesCursor", history.path("cursor"));
    api.send("POST", "/api/channels/notes", Map.of("text", "unread"));
  }

  private void beginAShipment(ShopNode node) {
    JsonNode job = node.api().send("POST", "/api/pipelines/shop/jobs", Shop.CRATES);
    known.set("shipment", job.path("id"));
    node.awaitEntries("shop.load.parts", Shop.CRATES_PACKED_BEFORE - 2);
    checkState(node.entries("shop.crates.splits").size() == 1, "The split has sent every part");
  }

  private static void placeOrders(ShopNode node) {
    for (int payment = 1; payment <= 3; payment++) {
      node.order(Kind.PAYMENT, "ann", "ann-" + payment);
      node.order(Kind.PAYMENT, "bob", "bob-" + payment);
    }
    node.order(Kind.PAYMENT, Shop.UNLUCKY, "declined");
    node.order(Kind.VISIT, "regular", "home", "home", "prices");
    node.order(Kind.VISIT, Shop.UNLUCKY, "home");
    node.order(Kind.BASKET, "picnic", "bread", "cheese");
    node.order(Kind.REMINDER, "distant", Shop.CENTURY.toString());
    node.order(Kind.REMINDER, Shop.UNLUCKY, Duration.ZERO.toString());
  }

  private void noteDeadLetters(ApiClient api) {
    JsonNode letters =
        await()
            .atMost(ofMinutes(2))
            .until(
                () -> api.get("/api/dead-letters").path("items"),
                items -> items.size() == DEAD_LETTERS);
    letters.forEach(letter -> ((ObjectNode) letter).remove("trace"));
    known.set("deadLetters", letters);
  }

  /** Takes the keys of waiting calls from their stores, and of failed ones from their attempts. */
  private void noteIdempotencyKeys(ShopNode node) {
    Map<String, String> keys = new TreeMap<>();
    for (String store : List.of("shop.charge.pending", "shop.pack.pending")) {
      for (JsonNode call : node.entries(store)) {
        keys.put(call.path("value").asText(), call.path("idempotencyKey").asText());
      }
    }
    List<String> failed = List.of("declined", String.valueOf(Shop.DROPPED_CRATE));
    for (Shop.Attempt attempt : shop.attempts()) {
      if (failed.contains(attempt.subject())) {
        keys.put(attempt.subject(), attempt.idempotencyKey());
      }
      String stored = keys.getOrDefault(attempt.subject(), attempt.idempotencyKey());
      checkState(stored.equals(attempt.idempotencyKey()), "The store disagrees with %s", attempt);
    }
    known.set("idempotencyKeys", Json.mapper().valueToTree(keys));
  }

  /** These come last, so that the node stops before they are due. */
  private static void beginShortWaits(ShopNode node) {
    node.order(Kind.HURRIED_BASKET, "lunch", "soup", "apple");
    node.order(Kind.REMINDER, "overdue", Shop.SOON.toString());
    node.awaitEntries("shop.remind.timers", 2);
  }

  /** Only the factorial's inlet runs, so its terms and these orders stay on their exchanges. */
  private void leaveRecordsUnread(ShopNode node) {
    node.order(Kind.VISIT, "regular", "home", "contact");
    JsonNode job = node.api().send("POST", "/api/pipelines/factorial-sum/jobs", 6);
    known.set("factorialOfSix", job.path("id"));
    String id = job.path("id").asText();
    await()
        .atMost(ofMinutes(2))
        .until(
            () ->
                node.records("factorial-sum.compute.in").stream()
                    .anyMatch(term -> id.equals(term.key())));
  }
}
