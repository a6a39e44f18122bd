package dev.penstock.pipe.internal.pipes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.StateMap;
import dev.penstock.pipe.StateValue;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Operation;
import dev.penstock.pipe.internal.state.Agenda;
import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.Shelf;
import dev.penstock.pipe.internal.state.Shelves;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.EnvelopeInfo;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.pipe.internal.step.TopicFacts;
import dev.penstock.pipe.internal.step.Trail;
import dev.penstock.pipe.internal.step.Trigger;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.StepOrigin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Runs a {@link KeyedPipe}, and keeps its timers. */
final class StatePipe<V, R> implements Pipe, Holder, Resumable {
  private final Site site;
  private final KeyedPipe<V, R> pipe;
  private final Map<String, StoreAccess<?>> stores = new HashMap<>();
  private final Set<Target<?>> targets = new HashSet<>();
  private final Set<String> targetTopics = new HashSet<>();
  private final Shelf timers;
  private final Agenda agenda;

  StatePipe(Site site, Operation.Keyed<V, R> keyed) {
    this.site = site;
    this.pipe = keyed.pipe();
    this.timers = site.shelf(Shelves.TIMERS);
    this.agenda = site.agenda(Shelves.DUE);
    keyed
        .stores()
        .forEach(store -> stores.put(store.name(), StoreAccess.of(store, site.context())));
    targets.addAll(keyed.targets());
    targets.forEach(target -> targetTopics.add(target.topicIn(site.context().namespace())));
  }

  @Override
  @SuppressWarnings("unchecked") // Flow's types match each pipe to the one before it.
  public void accept(Object value, Envelope envelope, Step step) throws Exception {
    Context context = new Context(envelope, step);
    pipe.onRecord((V) value, context);
    context.passOn();
  }

  @Override
  public void report(Envelope envelope, Step step) {
    site.next().report(envelope, step);
  }

  @Override
  public long wakeAt(Times times) {
    return agenda.firstDue();
  }

  @Override
  public void work(Times times) {
    long due = agenda.firstDue();
    byte[] subject = agenda.firstSubject();
    byte[] stored = Shelf.join(timers.prefix(), subject);
    String timer = timers.mapKeyOf(stored);
    Envelope envelope = Envelope.bare(timers.keyOf(stored), times.now());
    site.steps()
        .run(
            new Trigger() {
              @Override
              public String id() {
                return String.join(
                    "/",
                    site.context().epoch(),
                    site.stage().set().toString(),
                    site.partition() + "@" + due,
                    HexFormat.of().formatHex(stored));
              }

              @Override
              public void consume(Step step) {
                agenda.remove(step.writes(), due, subject);
                step.writes().remove(timers, stored);
              }

              @Override
              public void run(Step step) throws Exception {
                fire(timer, envelope, step);
              }

              @Override
              public StepOrigin origin() {
                return new StepOrigin(
                    OriginKind.TIMER, site.name(), envelope.hold(id(), timer.getBytes(UTF_8)));
              }
            });
  }

  @Override
  public void resume(StepOrigin origin, Step step) throws Exception {
    HeldRecord held = origin.getHeld();
    fire(new String(Codec.bytes(held.getValue()), UTF_8), Envelope.of(held), step);
  }

  private void fire(String timer, Envelope envelope, Step step) throws Exception {
    step.enter(site.name());
    Context context = new Context(envelope, step);
    pipe.onTimer(timer, context);
    context.passOn();
  }

  /** One call of the user's pipe. What it emits is passed on once it has returned. */
  private final class Context implements KeyedContext<R>, EnvelopeInfo {
    private final Envelope envelope;
    private final Step step;
    private final List<R> values = new ArrayList<>(1);
    private final List<Envelope> envelopes = new ArrayList<>(1);

    Context(Envelope envelope, Step step) {
      this.envelope = envelope;
      this.step = step;
    }

    void passOn() throws Exception {
      site.next().emitAll(values, envelopes::get, envelope, step);
    }

    @Override
    public Envelope envelope() {
      return envelope;
    }

    @Override
    public Instant now() {
      return Instant.ofEpochMilli(step.now());
    }

    @Override
    public int partition() {
      return site.partition();
    }

    @Override
    public <T> StateValue<T> state(Store.OfValue<T> store) {
      return access(store).value(envelope.rawKey(), step.writes());
    }

    @Override
    public <T> StateMap<T> state(Store.OfMap<T> store) {
      return access(store).map(envelope.rawKey(), step.writes());
    }

    @Override
    public <T> StateMap<T> partitionState(Store.OfMap<T> store) {
      return access(store).partitionMap(step.writes());
    }

    @Override
    public void setTimer(String timer, Instant due) {
      byte[] key = cancel(timer);
      TopicFacts.checkSize("a timer", key.length, TopicFacts.MAX_BYTES);
      step.writes().put(timers, key, Codec.LONG.write(due.toEpochMilli()));
      agenda.add(step.writes(), due.toEpochMilli(), subject(key));
    }

    @Override
    public void cancelTimer(String timer) {
      cancel(timer);
    }

    @Override
    public void emit(R value) {
      values.add(value);
      envelopes.add(envelope);
    }

    @Override
    public void emit(String key, R value) {
      values.add(value);
      envelopes.add(envelope.withKey(key.getBytes(UTF_8)));
    }

    @Override
    public <T> void send(
        Target<T> target, String key, @Nullable T value, Map<String, byte[]> headers) {
      if (!targets.contains(target)
          && !targetTopics.contains(target.topicIn(site.context().namespace()))) {
        throw undeclared(target.toString());
      }
      List<Header> fields = new ArrayList<>(headers.size());
      headers.forEach((name, bytes) -> fields.add(new Envelope.Field(name, bytes)));
      Envelope sent =
          new Envelope(
              key.getBytes(UTF_8), step.now(), Envelope.withoutReserved(fields), Trail.NONE);
      step.send(site.context().router().address(target, value, sent, Trail.NONE, partition()));
    }

    private byte[] cancel(String timer) {
      byte[] key = Shelf.join(timers.at(envelope.rawKey()), timer);
      byte[] due = step.writes().get(key);
      if (due != null) {
        step.writes().remove(timers, key);
        agenda.remove(step.writes(), Codec.LONG.read(due), subject(key));
      }
      return key;
    }

    private byte[] subject(byte[] timerKey) {
      return Arrays.copyOfRange(timerKey, timers.prefix().length, timerKey.length);
    }

    @SuppressWarnings("unchecked") // A pipeline has one store of each name.
    private <T> StoreAccess<T> access(Store<T> store) {
      StoreAccess<?> access = stores.get(store.name());
      if (access == null) {
        throw undeclared(store.name());
      }
      return (StoreAccess<T>) access;
    }

    private IllegalArgumentException undeclared(String resource) {
      return new IllegalArgumentException(
          "'%s' uses '%s', which is not among the arguments of its keyed(...)"
              .formatted(site.name(), resource));
    }
  }
}
