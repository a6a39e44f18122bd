package dev.penstock.cli.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.penstock.node.ApiClient;
import dev.penstock.node.ClientOptions;
import dev.penstock.node.Durations;
import dev.penstock.node.Failure;
import dev.penstock.node.Json;
import dev.penstock.node.Problem;
import dev.penstock.node.Subcommand;
import dev.penstock.node.Terminal;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code penstock submit}. */
@Command(
    name = "submit",
    description = "Submits a job to a pipeline, waits for it, and prints its result.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  penstock submit factorial-sum 1000",
      "  penstock submit orders '{\"id\": 7}' --idempotency-key order-7",
      "  penstock submit orders - --no-wait < order.json"
    })
public final class SubmitCommand implements Subcommand, Runnable {
  private static final String WAIT = "?wait=10s";

  /** How long to keep retrying a request. This is enough for a node to restart. */
  private static final Duration MAX_RETRY_TIME = Duration.ofMinutes(1);

  @Spec private CommandSpec spec;
  @Mixin private ClientOptions options;

  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline's name.")
  private String pipeline;

  @Parameters(
      index = "1",
      paramLabel = "JSON",
      description = "The job's input, or - to read it from standard input.")
  private String input;

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      description =
          "Submitting again with the same key returns the first job, for as long as the pipeline remembers it.")
  private @Nullable String key;

  @Option(
      names = "--no-wait",
      description =
          "Prints the job's id once Kafka has stored the job, and does not wait for the result.")
  private boolean noWait;

  @Override
  public void run() {
    ApiClient client = options.client();
    String jobs = "/api/pipelines/" + ApiClient.encode(pipeline) + "/jobs";
    HttpRequest submission = submission(client, jobs);
    JsonNode job = withRetries(() -> client.json(submission), false);
    String id = job.path("id").asText();
    if (noWait) {
      print(options.json() ? job : job.path("id"));
      return;
    }
    while (job.path("status").asText().equals("running")) {
      job = withRetries(() -> client.get(jobs + "/" + ApiClient.encode(id) + WAIT), true);
    }
    if (options.json()) {
      print(job);
    } else if (job.hasNonNull("result")) {
      print(job.get("result"));
    }
    switch (job.path("status").asText()) {
      case "failed" -> throw new Failure("Job " + id + " failed: " + job.path("error").asText());
      case "partial" ->
          throw new Failure(
              "Job %s is partial: %d of its parts are missing. See 'penstock dead-letters'."
                  .formatted(id, job.path("missing").asLong()));
      default -> {}
    }
  }

  private HttpRequest submission(ApiClient client, String jobs) {
    if (key != null && !key.matches("[ -~]+")) {
      throw new ParameterException(spec.commandLine(), "--idempotency-key must be printable ASCII");
    }
    return client
        .request(jobs)
        .header("Content-Type", "application/json")
        .header("Idempotency-Key", key != null ? key : UUID.randomUUID().toString())
        .POST(BodyPublishers.ofString(Json.write(readInput())))
        .build();
  }

  private JsonNode readInput() {
    try {
      return input.equals("-")
          ? Json.mapper().readValue(System.in, JsonNode.class)
          : Json.mapper().readValue(input, JsonNode.class);
    } catch (JsonProcessingException e) {
      throw new ParameterException(
          spec.commandLine(), "The input is not JSON. Text needs its own quotes: '\"text\"'", e);
    } catch (IOException e) {
      throw new Failure("Cannot read standard input: " + e.getMessage(), e);
    }
  }

  /**
   * Repeats a request while the node answers 503. Once the node has accepted the job ({@code
   * hasJob}), it also repeats the request while the node cannot be reached.
   */
  private static JsonNode withRetries(Supplier<JsonNode> request, boolean hasJob) {
    Stopwatch trying = Stopwatch.createStarted();
    while (true) {
      try {
        return request.get();
      } catch (Failure e) {
        boolean temporary = e instanceof Problem problem ? problem.status() == 503 : hasJob;
        if (!temporary) {
          throw e;
        }
        if (trying.elapsed().compareTo(MAX_RETRY_TIME) > 0) {
          throw new Failure(
              "Gave up after " + Durations.format(MAX_RETRY_TIME) + ": " + e.getMessage(), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      }
    }
  }

  private void print(JsonNode value) {
    String text = value.isTextual() ? value.asText() : Json.write(value);
    text.lines().map(Terminal::line).forEach(spec.commandLine().getOut()::println);
  }
}
