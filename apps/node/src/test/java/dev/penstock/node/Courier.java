package dev.penstock.node;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Pipeline;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.serialization.Serdes;

/**
 * An application for tests, whose calls can be seen and held from another process. A job is the
 * path of a file. Its call adds a line to {@code <path>.calls}, and ends once the file exists.
 */
public final class Courier implements Application {
  static final String JOBS = "/api/pipelines/courier/jobs";
  static final int CONCURRENCY = 20;

  private final Resource<String> receipt =
      Resource.beforePipes("the receipt", setup -> "delivered", unused -> {});

  @Override
  public String name() {
    return "courier";
  }

  @Override
  public List<Resource<?>> resources() {
    return List.of(receipt);
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    Pipeline pipeline = Pipeline.named("courier");
    pipeline
        .inlet("parcels", String.class, Serdes.String())
        .ioAsync(
            "deliver",
            CallPolicy.<String>unordered(Duration.ofMinutes(5)).concurrency(CONCURRENCY),
            (door, call) -> deliver(setup.vertx(), door))
        .outlet("results", Serdes.String());
    return List.of(pipeline);
  }

  /** The call can end only while Vert.x runs and the resource is open. */
  private CompletableFuture<String> deliver(Vertx vertx, String door) throws IOException {
    Files.writeString(Path.of(door + ".calls"), "call\n", CREATE, APPEND);
    CompletableFuture<String> delivered = new CompletableFuture<>();
    vertx.setPeriodic(
        10,
        timer -> {
          if (Files.exists(Path.of(door))) {
            vertx.cancelTimer(timer);
            delivered.complete(receipt.get());
          }
        });
    return delivered;
  }
}
