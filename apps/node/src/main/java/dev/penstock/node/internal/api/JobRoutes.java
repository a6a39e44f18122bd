package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Durations;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.pipe.Job;
import dev.penstock.pipe.Jobs;
import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.Pipeline;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The routes that submit jobs and return their results. */
public final class JobRoutes {
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);
  private static final int MAX_KEY_LENGTH = 256;

  private record JobJson(
      String id, String status, @Nullable JsonNode result, @Nullable String error, long missing) {
    static JobJson of(Job<JsonNode> job) {
      return new JobJson(
          job.id(),
          job.status().name().toLowerCase(Locale.ROOT),
          job.result().orElse(null),
          job.error().orElse(null),
          job.missing());
    }
  }

  private final Map<String, Jobs<JsonNode, JsonNode>> byPipeline = new TreeMap<>();

  public JobRoutes(PipeHost host, List<Pipeline> pipelines) {
    pipelines.stream()
        .filter(JobRoutes::takesJobs)
        .forEach(pipeline -> byPipeline.put(pipeline.name(), host.jsonJobs(pipeline.name())));
  }

  public void addTo(Routes routes) {
    routes.add(POST, "/api/pipelines/{name}/jobs", Audience.ADMIN, this::submit);
    routes.add(GET, "/api/pipelines/{name}/jobs/{id}", Audience.ADMIN, this::find);
  }

  static boolean takesJobs(Pipeline pipeline) {
    return pipeline.describe().stream().anyMatch(set -> set.pipes().get(0).kind().equals("inlet"));
  }

  private void submit(Call call) {
    Jobs<JsonNode, JsonNode> jobs = jobsOf(call);
    Duration wait = waitOf(call);
    String key = call.context().request().getHeader("Idempotency-Key");
    if (key != null && (key.isBlank() || key.length() > MAX_KEY_LENGTH)) {
      throw Problem.badRequest(
          "An Idempotency-Key must have 1 to " + MAX_KEY_LENGTH + " characters.");
    }
    String jobsPath = "/api/pipelines/" + call.path("name") + "/jobs/";
    call.json(JsonNode.class)
        .compose(
            input ->
                PipeQueries.run(
                    call, () -> key == null ? jobs.submit(input) : jobs.submit(input, key)))
        .compose(id -> endedOrRunning(call, jobs, id, wait))
        .onSuccess(
            job -> {
              String location = jobsPath + ApiClient.encode(job.id());
              call.context().response().putHeader("Location", location);
              call.reply(job.status() == Job.Status.RUNNING ? 202 : 200, JobJson.of(job));
            })
        .onFailure(call::fail);
  }

  private void find(Call call) {
    Jobs<JsonNode, JsonNode> jobs = jobsOf(call);
    Duration wait = waitOf(call);
    String id = call.path("id");
    call.reply(
        200,
        PipeQueries.run(call, () -> jobs.find(id))
            .map(found -> found.orElseThrow(() -> unknownJob(id)))
            .compose(
                job ->
                    job.status() == Job.Status.RUNNING
                        ? endedOrRunning(call, jobs, id, wait)
                        : Future.succeededFuture(job))
            .map(JobJson::of));
  }

  /**
   * Waits for a job to end. If the wait times out or fails, the job is reported as running, because
   * it is already stored and the caller needs its id.
   */
  private static Future<Job<JsonNode>> endedOrRunning(
      Call call, Jobs<JsonNode, JsonNode> jobs, String id, Duration wait) {
    Job<JsonNode> running =
        new Job<>(id, Job.Status.RUNNING, Optional.empty(), Optional.empty(), 0);
    if (wait.isZero() || call.context().response().closed()) {
      return Future.succeededFuture(running);
    }
    CompletableFuture<Job<JsonNode>> ended = jobs.await(id);
    call.context().addEndHandler(disconnected -> ended.cancel(false));
    return call.on(ended.orTimeout(wait.toMillis(), TimeUnit.MILLISECONDS)).otherwise(running);
  }

  private Jobs<JsonNode, JsonNode> jobsOf(Call call) {
    String name = call.path("name");
    Jobs<JsonNode, JsonNode> jobs = byPipeline.get(name);
    if (jobs == null) {
      String others =
          byPipeline.isEmpty()
              ? "Host one with --apps or --app-jar."
              : "It has " + String.join(", ", byPipeline.keySet()) + ".";
      throw new Problem(
          404,
          "unknown-pipeline",
          "This node has no pipeline named '" + name + "' that takes jobs. " + others);
    }
    return jobs;
  }

  private static Duration waitOf(Call call) {
    Duration wait = call.query("wait", Durations::parse).orElse(Duration.ZERO);
    if (wait.compareTo(MAX_WAIT) > 0) {
      throw Problem.badRequest(
          "A request can wait for at most %s. After that, ask again with the job's id."
              .formatted(Durations.format(MAX_WAIT)));
    }
    return wait;
  }

  private static Problem unknownJob(String id) {
    return new Problem(404, "unknown-job", "There is no job " + id + ", or it has expired.");
  }
}
