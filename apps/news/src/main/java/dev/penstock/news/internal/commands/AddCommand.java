package dev.penstock.news.internal.commands;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "add", description = "Adds feeds, or changes the settings of those already added.")
final class AddCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(arity = "1..*", paramLabel = "URL", description = "A feed, or a site that has one.")
  private List<String> urls;

  @Option(names = "--topic", paramLabel = "T", description = "Publishes all its items on news.T.")
  private @Nullable String topic;

  @Option(names = "--label", paramLabel = "NAME=VALUE", description = "Is copied to each item.")
  private @Nullable Map<String, String> labels;

  @Option(names = "--header", paramLabel = "NAME=VALUE", description = "Is sent with each poll.")
  private @Nullable Map<String, String> headers;

  @Option(
      names = "--min-interval",
      paramLabel = "TIME",
      description = "The shortest time between two polls.")
  private @Nullable Duration minInterval;

  @Option(
      names = "--max-interval",
      paramLabel = "TIME",
      description = "The longest time between two polls.")
  private @Nullable Duration maxInterval;

  @Option(
      names = "--backfill",
      paramLabel = "N",
      description = "How many of the items that the feed already has are published.")
  private @Nullable Integer backfill;

  @Override
  public Integer call() {
    ApiClient client = options.client();
    return new FeedActionRunner(spec, options).forEach(urls, "Added", url -> add(client, url));
  }

  private JsonNode add(ApiClient client, String url) {
    ObjectNode fields = Json.mapper().createObjectNode().put("url", FeedActionRunner.url(url));
    putIfGiven(fields, "topic", topic);
    putIfGiven(fields, "labels", labels);
    putIfGiven(fields, "headers", headers);
    putIfGiven(fields, "minInterval", minInterval);
    putIfGiven(fields, "maxInterval", maxInterval);
    putIfGiven(fields, "backfill", backfill);
    return client.send("POST", "/api/feeds", fields);
  }

  private static void putIfGiven(ObjectNode fields, String name, @Nullable Object value) {
    if (value != null) {
      fields.putPOJO(name, value);
    }
  }
}
