package dev.penstock.pipe.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.internal.graph.Names;
import dev.penstock.pipe.internal.graph.PipeSet;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKinds;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Failures;
import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.schemas.pipe.FailedStep;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.StepOrigin;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dead letters of one partition. Each is in the store until it is replayed or discarded. */
public final class DeadLetterStore {
  /** Leaves room for the rest of a letter in the 4 MiB that the library's topics take. */
  static final int LARGEST_ORIGIN = 3_500_000;

  private static final Logger LOG = LoggerFactory.getLogger(DeadLetterStore.class);
  private static final long LOG_EVERY_MILLIS = 60_000;

  private final SetContext context;
  private final PrefixedStore prefixed;
  private final Map<String, Long> logged = new HashMap<>();

  DeadLetterStore(SetContext context) {
    this.context = context;
    this.prefixed = storeOf(context.set());
  }

  public static PrefixedStore storeOf(PipeSet set) {
    return PrefixedStore.of(set.name(), StoreKinds.DEAD_LETTERS);
  }

  /** Returns how the id of a letter written at that time starts. Ids sort by time. */
  public static String idPrefix(long millis) {
    return HexFormat.of().toHexDigits(Math.max(0, millis)).substring(4);
  }

  void write(Trigger trigger, StepOrigin origin, String pipe, Throwable failure, Step step) {
    PipeSet set = context.set();
    boolean whole = Codec.ORIGIN.write(origin).length <= LARGEST_ORIGIN;
    String cause = Failures.oneLine(failure);
    if (!whole) {
      cause += " (too large to keep here; the record is " + trigger.id() + ")";
    }
    String id = idPrefix(step.now()) + "-" + step.newId().replace("-", "").substring(0, 16);
    byte[] letter =
        Codec.LETTER.write(
            new FailedStep(
                id,
                step.now(),
                set.pipeline(),
                set.name(),
                pipe,
                cause,
                Failures.trace(failure),
                trigger.attempts(),
                whole,
                whole ? origin : emptied(origin)));
    step.writes().put(prefixed, prefixed.at(id), letter);
    String topic = Names.deadLetters(context.namespace());
    step.send(
        new OutgoingRecord(
            topic, OutgoingRecord.BY_KEY, id.getBytes(UTF_8), letter, step.now(), List.of()));
    boolean exists = set.nodes().stream().anyMatch(node -> node.name().equals(pipe));
    context.meters().of(exists ? pipe : set.name()).deadLetters.increment();
    if (step.now() - logged.getOrDefault(pipe, -LOG_EVERY_MILLIS) >= LOG_EVERY_MILLIS) {
      logged.put(pipe, step.now());
      LOG.warn("Dead letter in {}.{}: {}", set.pipeline(), pipe, cause);
    }
  }

  @Nullable FailedStep find(String id, Step step) {
    byte[] stored = step.writes().get(prefixed.at(id));
    return stored == null ? null : Codec.LETTER.read(stored);
  }

  void remove(String id, Step step) {
    step.writes().remove(prefixed, prefixed.at(id));
  }

  /** Returns a letter's origin, marked as having been reported as failed. */
  static StepOrigin forReplay(FailedStep letter) {
    StepOrigin origin = letter.getOrigin();
    HeldRecord held = origin.getHeld();
    Envelope envelope = Envelope.of(held);
    return new StepOrigin(
        origin.getKind(),
        origin.getPipe(),
        envelope
            .with(envelope.lineage().replaying())
            .hold(held.getId(), Codec.bytesOrNull(held.getValue())));
  }

  private static StepOrigin emptied(StepOrigin origin) {
    HeldRecord held = origin.getHeld();
    return new StepOrigin(
        origin.getKind(),
        origin.getPipe(),
        new HeldRecord(held.getId(), null, null, held.getTimestamp(), List.of()));
  }
}
