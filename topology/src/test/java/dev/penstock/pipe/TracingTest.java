package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.pipeline;
import static dev.penstock.pipe.Fixtures.tester;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.pipe.testkit.PipelineTester;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs Micrometer Tracing over the OpenTelemetry SDK, and reads the spans that it exports. */
class TracingTest {
  private static final String TRACE_A = "0af7651916cd43dd8448eb211c80319c";
  private static final String TRACE_B = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String PARENT = "b7ad6b7169203331";
  private static final CallPolicy<String> POLICY = CallPolicy.orderedByKey(ofSeconds(5));

  private final InMemorySpanExporter exported = InMemorySpanExporter.create();
  private final ObservationRegistry registry = ObservationRegistry.create();

  TracingTest() {
    io.opentelemetry.api.trace.Tracer otel =
        SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(exported))
            .build()
            .get("test");
    OtelTracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
    OtelPropagator propagator =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler.FirstMatchingCompositeObservationHandler(
                new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                new DefaultTracingObservationHandler(tracer)));
  }

  @Test
  void eachAttemptIsASpanOfTheRecordsTraceAndIsCurrentInTheCall() {
    Call<String, String> call =
        (value, context) -> {
          if (context.attempt() == 1) {
            throw new IllegalStateException("HTTP 500");
          }
          return Observation.createNotStarted("client", registry).observe(() -> value);
        };
    try (PipelineTester tester =
        PipelineTester.observed(
            registry, 1, pipeline(p -> p.from("source", IN).io("price", POLICY, call).to(OUT)))) {
      tester.send(IN, "a", "1", traceparent(TRACE_A));
      tester.advance(ofSeconds(1));
    }

    List<SpanData> spans = exported.getFinishedSpanItems();
    assertThat(spans)
        .extracting(
            SpanData::getName,
            SpanData::getTraceId,
            SpanData::getParentSpanId,
            span -> span.getStatus().getStatusCode() == StatusCode.ERROR)
        .containsExactly(
            tuple("price", TRACE_A, PARENT, true),
            tuple("client", TRACE_A, spans.get(2).getSpanId(), false),
            tuple("price", TRACE_A, PARENT, false));
  }

  @Test
  void eachRecordOfABatchStaysInItsOwnTrace() {
    BatchCall<String, String> call =
        items -> items.stream().map(item -> BatchResult.of(item.value())).toList();
    Pipeline batching =
        pipeline(
            p ->
                p.from("source", IN)
                    .ioBatch("price", POLICY, Batch.of(2, ofSeconds(1)), call)
                    .to(OUT));
    try (PipelineTester tester = PipelineTester.observed(registry, 1, batching)) {
      tester.send(IN, "a", "1", traceparent(TRACE_A));
      tester.send(IN, "b", "2", traceparent(TRACE_B));
    }

    assertThat(exported.getFinishedSpanItems())
        .extracting(SpanData::getName)
        .containsExactly("price", "price", "price batch");
    assertThat(exported.getFinishedSpanItems())
        .extracting(SpanData::getTraceId)
        .startsWith(TRACE_A, TRACE_B)
        .doesNotHaveDuplicates();
  }

  private static Map<String, byte[]> traceparent(String trace) {
    return Map.of("traceparent", ("00-" + trace + "-" + PARENT + "-01").getBytes(UTF_8));
  }
}
