package dev.penstock.relay.internal.sequence;

import dev.penstock.node.Failure;
import dev.penstock.relay.ChannelFamily;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.RelayLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says which family a channel belongs to, and how many messages it keeps. Instances are immutable.
 */
public final class ChannelRules {
  private static final Glob PENSTOCK_CHANNELS = Glob.of("penstock.*");

  private final Map<Glob, ChannelFamily<?>> families = new LinkedHashMap<>();
  private final List<HistoryRule> historyRules;

  public ChannelRules(List<ChannelFamily<?>> declared, List<HistoryRule> historyRules) {
    for (ChannelFamily<?> family : declared) {
      if (families.put(Glob.of(family.glob()), family) != null) {
        throw new Failure("Two channel families have the glob " + family.glob() + ". Change one.");
      }
    }
    this.historyRules = List.copyOf(historyRules);
  }

  List<ChannelFamily<?>> families() {
    return List.copyOf(families.values());
  }

  public Optional<ChannelFamily<?>> family(ChannelName channel) {
    for (Map.Entry<Glob, ChannelFamily<?>> entry : families.entrySet()) {
      if (entry.getKey().matches(channel)) {
        return Optional.of(entry.getValue());
      }
    }
    return Optional.empty();
  }

  /**
   * Says whether the channel belongs to Penstock or an application, so that clients may not publish
   * to it.
   */
  public boolean isReserved(ChannelName channel) {
    return PENSTOCK_CHANNELS.matches(channel) || family(channel).isPresent();
  }

  /** Returns how many of the channel's messages the sequencer keeps. */
  int historySize(ChannelName channel) {
    return configuredSize(channel)
        .or(() -> family(channel).map(ChannelFamily::history))
        .orElse(RelayLimits.DEFAULT_HISTORY);
  }

  /**
   * Returns the most messages of the channel that this relay shows. The sequencer trims a channel
   * only when its next message arrives, so this limit is what makes a lowered {@code --history}
   * apply at once. A relay without that setting shows everything that is stored.
   */
  public int visibleSize(ChannelName channel) {
    return configuredSize(channel).orElse(RelayLimits.HISTORY);
  }

  private Optional<Integer> configuredSize(ChannelName channel) {
    HistoryRule chosen = null;
    for (HistoryRule rule : historyRules) {
      boolean wins =
          rule.channels().isPresent()
              ? rule.channels().get().matches(channel)
              : chosen == null || chosen.channels().isEmpty();
      chosen = wins ? rule : chosen;
    }
    return Optional.ofNullable(chosen).map(HistoryRule::messages);
  }
}
