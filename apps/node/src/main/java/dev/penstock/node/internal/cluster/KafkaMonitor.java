package dev.penstock.node.internal.cluster;

import dev.penstock.node.Setup;
import io.micrometer.core.instrument.Gauge;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs one line when Kafka stops answering, and one when it is back. The log hides the warnings of
 * Kafka's own clients, because they repeat without end.
 */
public final class KafkaMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaMonitor.class);
  private static final long PERIOD_MILLIS = 10_000;

  private final AtomicBoolean reachable = new AtomicBoolean(true);
  private final Vertx vertx;
  private final long timer;
  private volatile boolean closed;

  public KafkaMonitor(KafkaConnection kafka, Setup setup) {
    vertx = setup.vertx();
    Gauge.builder("penstock.kafka.reachable", () -> reachable.get() ? 1 : 0)
        .description("Whether a broker answered the last check")
        .register(setup.meters());
    timer =
        vertx.setPeriodic(
            PERIOD_MILLIS,
            id ->
                Future.fromCompletionStage(kafka.ping())
                    .onComplete(answer -> logChange(kafka, answer.succeeded())));
  }

  @Override
  public void close() {
    closed = true;
    vertx.cancelTimer(timer);
  }

  private void logChange(KafkaConnection kafka, boolean answered) {
    if (closed || reachable.getAndSet(answered) == answered) {
      return;
    }
    if (answered) {
      LOG.info("Kafka at {} answers again.", kafka.address());
    } else {
      LOG.warn("Kafka at {} does not answer. Work waits until it is back.", kafka.address());
    }
  }
}
