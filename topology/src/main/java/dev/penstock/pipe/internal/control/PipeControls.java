package dev.penstock.pipe.internal.control;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.penstock.pipe.PipeControl;
import dev.penstock.pipe.internal.calls.Callbacks;
import dev.penstock.pipe.internal.calls.Callee;
import dev.penstock.pipe.internal.graph.CallRules;
import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.kinds.CallingDefinition;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.step.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The overrides of all call pipes, which it applies to those that run here. Thread-safe.
 *
 * <p>Each override has a key of its own, so that two operators cannot undo each other's changes.
 * The keys are a stored format: {@code control/<pipeline>.<stored name>/} and then {@code paused},
 * {@code rate} or {@code concurrency}.
 */
public final class PipeControls {
  public static final String KEY_PREFIX = "control/";

  private static final Logger LOG = LoggerFactory.getLogger(PipeControls.class);
  private static final String PAUSED = "paused";
  private static final String RATE = "rate";
  private static final String CONCURRENCY = "concurrency";

  /** Where the overrides are kept. */
  public interface Storage {
    /** Returns all overrides that have been written, by their keys. It may block. */
    Map<String, String> read();

    /**
     * Writes an override, or removes it if the value is null. What is chained to the future may
     * block.
     */
    CompletableFuture<Void> write(String key, @Nullable String value);
  }

  private final Storage storage;
  private final List<Control> controls = new ArrayList<>();

  public PipeControls(List<Graph> graphs, Storage storage) {
    this.storage = storage;
    for (Graph graph : graphs) {
      for (PipeNode node : graph.nodes()) {
        if (node.definition() instanceof CallingDefinition call) {
          controls.add(new Control(node, call.rules()));
        }
      }
    }
  }

  public List<PipeControl> all() {
    return List.copyOf(controls);
  }

  /** Returns the control of a pipe, which is named {@code <pipe>} or {@code <pipeline>.<pipe>}. */
  public PipeControl find(String name) {
    List<Control> found =
        controls.stream()
            .filter(control -> name.equals(control.name()) || name.equals(control.node.name()))
            .toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    throw new IllegalArgumentException(
        found.isEmpty()
            ? "There is no call pipe named '%s'. There are %s".formatted(name, controls)
            : "Several pipes are named '%s'. Name one of %s".formatted(name, found));
  }

  /** Applies the overrides to a set that runs here, now and whenever they change. */
  public synchronized void attach(SetContext set) {
    for (Control control : controls) {
      if (control.node.set() == set.set()) {
        control.callee = requireNonNull(set.callees().get(control.node.name()));
        control.callee.apply(control.settings);
      }
    }
  }

  /** Reads the overrides again, and applies those that have changed. */
  public synchronized void refresh() {
    Map<String, String> stored = storage.read();
    controls.forEach(control -> control.update(stored));
  }

  /** Does a {@link #refresh} on another thread, and tries again until it has worked. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure leads to the next try.
  public void refreshInBackground() {
    CompletableFuture.runAsync(this::refresh, Callbacks.EXECUTOR)
        .exceptionallyAsync(
            failure -> {
              LOG.warn(
                  "Cannot read a change to a pipe's limits yet: {}", Failures.rootCause(failure));
              refreshInBackground();
              return null;
            },
            CompletableFuture.delayedExecutor(1, SECONDS));
  }

  private final class Control implements PipeControl {
    private final PipeNode node;
    private final CallRules<?> rules;
    private volatile Settings settings;

    /** The pipe on this instance, if its set runs here. Guarded by the outer object. */
    private @Nullable Callee callee;

    Control(PipeNode node, CallRules<?> rules) {
      this.node = node;
      this.rules = rules;
      this.settings = settingsFrom(Map.of());
    }

    @Override
    public String name() {
      return node.fullName();
    }

    @Override
    public Settings settings() {
      return settings;
    }

    @Override
    public CompletableFuture<Void> pause() {
      return write(PAUSED, "true");
    }

    @Override
    public CompletableFuture<Void> resume() {
      return write(PAUSED, null);
    }

    @Override
    public CompletableFuture<Void> setRatePerSecond(double calls) {
      if (Double.isNaN(calls) || calls <= 0) {
        throw new IllegalArgumentException(
            "The rate must be above zero, not " + calls + ". To stop the calls, pause the pipe");
      }
      return write(RATE, String.valueOf(calls));
    }

    @Override
    public CompletableFuture<Void> setConcurrency(int calls) {
      if (calls < 1) {
        throw new IllegalArgumentException(
            "The concurrency must be 1 or more, not "
                + calls
                + ". To stop the calls, pause the pipe");
      }
      return write(CONCURRENCY, String.valueOf(calls));
    }

    @Override
    public CompletableFuture<Void> resetLimits() {
      return write(RATE, null).thenCompose(written -> write(CONCURRENCY, null));
    }

    @Override
    public String toString() {
      return name();
    }

    void update(Map<String, String> stored) {
      Settings updated = settingsFrom(stored);
      if (updated.equals(settings)) {
        return;
      }
      settings = updated;
      if (callee != null) {
        callee.apply(updated);
      }
      LOG.atLevel(updated.paused() || updated.overridden() ? Level.WARN : Level.INFO)
          .log(
              "{} is {}, with {} and a concurrency of {}, as {}",
              name(),
              updated.paused() ? "paused by an operator" : "running",
              updated.ratePerSecond().isEmpty()
                  ? "no rate limit"
                  : "a rate of " + updated.ratePerSecond().getAsDouble() + " calls a second",
              updated.concurrency(),
              updated.overridden()
                  ? "an operator has set in place of its policy"
                  : "its policy says");
    }

    private Settings settingsFrom(Map<String, String> stored) {
      String rate = stored.get(key(RATE));
      String concurrency = stored.get(key(CONCURRENCY));
      double calls = rate == null ? rules.rate : Double.parseDouble(rate);
      return new Settings(
          stored.containsKey(key(PAUSED)),
          calls == 0 || Double.isInfinite(calls)
              ? OptionalDouble.empty()
              : OptionalDouble.of(calls),
          concurrency == null ? rules.concurrency : Integer.parseInt(concurrency),
          rate != null || concurrency != null);
    }

    private CompletableFuture<Void> write(String setting, @Nullable String value) {
      return storage.write(key(setting), value).thenRun(PipeControls.this::refresh);
    }

    private String key(String setting) {
      return KEY_PREFIX + node.set().pipeline() + "." + node.storedName() + "/" + setting;
    }
  }
}
