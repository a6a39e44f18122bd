package dev.penstock.pipe.internal.async;

import dev.penstock.pipe.PipelineException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the steps whose results could be lost for being late. That happens where another input
 * advances the time of a window, a join or a versioned table while calls wait.
 */
final class LateResultsCheck {
  private static final Logger LOG = LoggerFactory.getLogger(LateResultsCheck.class);

  private LateResultsCheck() {}

  /** Refuses a step that needs a grace and has none, and warns where a grace will not be enough. */
  static void run(
      StepDefinition<?, ?, ?> step,
      TopologyMap topology,
      Function<Set<String>, StoreLifetimes> lookUp) {
    String name = step.name();
    if ((step.anyOrder() && step.grace() == null)
        || topology.otherInputs(name, any -> true, any -> true).isEmpty()) {
      return;
    }
    StoreLifetimes lifetimes = lookUp.apply(topology.storesAfter(name));
    List<String> otherInputs =
        topology.otherInputs(
            name,
            store -> !lifetimes.unlimited().contains(store),
            lifetimes.limited()::containsKey);
    Duration grace = step.grace();
    if (grace == null && otherInputs.stream().anyMatch(node -> topology.inSameTask(node, name))) {
      throw new PipelineException(
          "The results of step '%s' meet another input in a window, a join or a versioned table. That input would run ahead while calls wait, and late results would be lost. Give the step the shortest grace period or history that follows it, with withinGrace(...). If late results may be lost, say so with inAnyOrder()"
              .formatted(name));
    }
    if (otherInputs.stream().anyMatch(node -> !topology.inSameTask(node, name))) {
      LOG.warn(
          "The results of step '{}' meet another input beyond a topic, where that input cannot be held back. A result that is later than the grace period there is lost. Put the step after the repartition, and give it withinGrace(...)",
          name);
    }
    lifetimes
        .limited()
        .forEach(
            (store, lifetime) -> {
              if (grace != null && !lifetime.isNegative() && lifetime.compareTo(grace) < 0) {
                LOG.warn(
                    "The step '{}' has withinGrace({}), but the store {} after it keeps records for only {}, going by its changelog. Late results will be lost there, unless you have since given that store a longer grace period. Give the step no more than the shortest one that follows it",
                    name,
                    grace,
                    store,
                    lifetime);
              }
            });
  }
}
