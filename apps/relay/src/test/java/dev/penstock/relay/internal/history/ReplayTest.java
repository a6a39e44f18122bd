package dev.penstock.relay.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableLongArray;
import dev.penstock.relay.internal.channel.ChannelName;
import dev.penstock.relay.internal.channel.ChannelPartitions;
import dev.penstock.relay.internal.channel.ChannelSelection;
import dev.penstock.relay.internal.channel.Cursor;
import dev.penstock.relay.internal.channel.Glob;
import dev.penstock.relay.internal.channel.Message;
import dev.penstock.relay.internal.channel.RelayLimits;
import dev.penstock.relay.internal.channel.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  private static final int KEPT = 4;
  private static final ChannelPartitions PARTITIONS =
      new ChannelPartitions("epoch", List.of("channels"), 2);
  private static final ChannelSelection BY_PATTERN =
      new ChannelSelection(Set.of(), Set.of(Glob.of("a*")), any -> true);
  private static final ChannelSelection BY_NAME =
      new ChannelSelection(
          Set.of(ChannelName.of("a0"), ChannelName.of("b1")), Set.of(), any -> true);

  @TempDir Path folder;
  private HistoryStore history;
  private final List<Stamp> all = new ArrayList<>();
  private final Map<ChannelName, Stamp> newest = new HashMap<>();
  private final long[] positions = new long[2];

  @BeforeEach
  void open() throws IOException {
    history = HistoryStore.open(folder, PARTITIONS, any -> true, channel -> RelayLimits.HISTORY);
  }

  @AfterEach
  void close() {
    history.close();
  }

  @Test
  void aResumeGivesAllThatIsHeldAfterTheCursorAndAGapForEachChannelThatLostSome() {
    Random random = new Random(7);
    List<Cursor> cursors = new ArrayList<>();
    for (int round = 0; round < 200; round++) {
      cursors.add(Cursor.of(positions));
      addSome(random);
      Cursor cursor = cursors.get(Math.max(0, round - random.nextInt(8)));
      for (ChannelSelection selection : List.of(BY_NAME, BY_PATTERN)) {
        List<Stamp> owed =
            all.stream()
                .filter(
                    s -> selection.contains(s.channel()) && s.position() > cursor.at(s.partition()))
                .toList();
        Replay replay = planner(selection).after(cursor);
        assertThat(ImmutableList.copyOf(replay.gaps()))
            .containsExactlyInAnyOrderElementsOf(
                owed.stream().filter(s -> !isStored(s)).map(this::gapAfter).distinct().toList());
        assertThat(ImmutableList.copyOf(replay.stamps()))
            .isEqualTo(owed.stream().filter(this::isStored).toList());
      }
    }
  }

  @Test
  void theLastOfAPatternAreTheNewestOverAllItsMatches() {
    Random random = new Random(8);
    for (int round = 0; round < 100; round++) {
      addSome(random);
      int count = random.nextInt(14);
      List<Stamp> stored =
          all.stream().filter(s -> BY_PATTERN.contains(s.channel()) && isStored(s)).toList();
      Replay replay = planner(BY_PATTERN).last(count, Optional.empty());
      assertThat(ImmutableList.copyOf(replay.stamps()))
          .isEqualTo(stored.subList(Math.max(0, stored.size() - count), stored.size()));
    }
  }

  @Test
  void aChannelThatExpiredAfterTheCursorIsAGap() {
    apply(List.of(next("a0")));
    Cursor upToDate = Cursor.of(positions);
    apply(List.of(new HistoryChange.Expired(ChannelName.of("a0"), 0, 1, 1)));

    assertThat(history.snapshot().channel(ChannelName.of("a0"))).isEmpty();
    assertThat(planner(BY_NAME).after(Cursor.of(0, 0)).gaps())
        .toIterable()
        .containsExactly(new Gap.Expired());
    assertThat(planner(BY_NAME).after(upToDate).gaps()).isExhausted();
  }

  @Test
  void aRebuildFromACompactedTopicStartsAtTheOldestMessageLeft() {
    List<HistoryChange> log = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      log.add(next("a0"));
    }
    apply(log.subList(0, 1));
    apply(log.subList(6, 10));
    assertThat(history.snapshot().channel(ChannelName.of("a0")).orElseThrow().first()).isEqualTo(7);
    assertThat(planner(BY_PATTERN).after(Cursor.of(0, 0)).stamps())
        .toIterable()
        .containsExactlyElementsOf(all.subList(6, 10));
  }

  @Test
  void aHistoryIsReopenedWholeButADamagedOneStartsEmpty() throws IOException {
    apply(List.of(next("a0")));
    close();
    open();
    assertThat(history.checkpoint().head()).isEqualTo(Cursor.of(1, 0));
    close();
    Files.writeString(folder.resolve("CURRENT"), "damaged");
    open();
    assertThat(history.checkpoint().head()).isEqualTo(Cursor.of(0, 0));
  }

  private void addSome(Random random) {
    List<HistoryChange> changes = new ArrayList<>();
    for (int left = random.nextInt(12); left > 0; left--) {
      changes.add(next((random.nextBoolean() ? "a" : "b") + random.nextInt(3)));
    }
    apply(changes);
  }

  private void apply(List<HistoryChange> changes) {
    history.apply(changes, ImmutableLongArray.copyOf(positions), 0);
  }

  private HistoryChange next(String name) {
    ChannelName channel = ChannelName.of(name);
    int partition = name.charAt(1) % 2;
    Stamp before = newest.getOrDefault(channel, new Stamp(channel, 0, 0, partition, 0, 0));
    Stamp stamp =
        new Stamp(
            channel,
            before.seq() + 1,
            all.size(),
            partition,
            ++positions[partition],
            before.position());
    all.add(stamp);
    newest.put(channel, stamp);
    return new HistoryChange.Added(
        new Message(stamp, new byte[] {1}), Math.max(1, stamp.seq() - KEPT + 1));
  }

  private boolean isStored(Stamp stamp) {
    return stamp.seq() > newest.get(stamp.channel()).seq() - KEPT;
  }

  private Gap gapAfter(Stamp lost) {
    return new Gap.Trimmed(lost.channel(), newest.get(lost.channel()).seq() - KEPT + 1);
  }

  private ReplayPlanner planner(ChannelSelection selection) {
    return new ReplayPlanner(history.snapshot(), selection);
  }
}
