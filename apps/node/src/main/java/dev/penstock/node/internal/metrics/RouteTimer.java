package dev.penstock.node.internal.metrics;

import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * Times the requests of one route. The time ends when the reply's headers are sent, so an event
 * stream is counted when it opens and not when it ends.
 */
public final class RouteTimer {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 25, 100, 250, 1000, 5000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterProvider<Timer> timers;
  private final Map<Integer, Timer> byStatus = new ConcurrentHashMap<>();

  public RouteTimer(MeterRegistry registry, String method, String route) {
    timers =
        Timer.builder("penstock.http.requests")
            .description("Time from a request to the headers of its reply")
            .tags("method", method, "route", route)
            .serviceLevelObjectives(BUCKETS)
            .withRegistry(registry);
  }

  public void start(RoutingContext request) {
    long began = System.nanoTime();
    request.addHeadersEndHandler(
        sent ->
            byStatus
                .computeIfAbsent(request.response().getStatusCode(), this::timer)
                .record(System.nanoTime() - began, TimeUnit.NANOSECONDS));
  }

  private Timer timer(int status) {
    return timers.withTag("status", String.valueOf(status));
  }
}
