package dev.penstock.pipe.internal.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CommitPaceTest {
  private boolean shortOfCpu;
  private final CommitPace pace = new CommitPace(Duration.ZERO, () -> shortOfCpu);

  @Test
  void aSetThatAsksForAGapCommitsItsFirstOutputAtOnceAndTheNextAfterTheGap() {
    CommitPace unhurried = new CommitPace(Duration.ofMillis(250), () -> false);
    unhurried.sent(true, 1000);
    assertThat(unhurried.dueAt(false)).isEqualTo(1000);
    unhurried.requested(1000);
    unhurried.committed(1010);

    unhurried.sent(true, 1020);

    assertThat(unhurried.dueAt(false)).isEqualTo(1260);
  }

  @Test
  void anEmptyTransactionIsNeverDue() {
    pace.sent(true, 1000);
    pace.ended();

    assertThat(pace.dueAt(false)).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void outputIsDueAtOnceUnlessThereIsMoreToDo() {
    pace.sent(true, 1000);

    assertThat(pace.dueAt(false)).isLessThanOrEqualTo(1000);
    assertThat(pace.dueAt(true)).isEqualTo(1100);
  }

  @Test
  void aCommitIsFollowedByAPauseOfItsOwnLength() {
    commitTaking(20, 1000);

    pace.sent(true, 1021);

    assertThat(pace.dueAt(false)).isEqualTo(1040);
  }

  @Test
  void oneSlowCommitDoesNotLengthenThePauseButTwoDo() {
    commitTaking(20, 1000);
    commitTaking(80, 2000);
    pace.sent(true, 2081);
    assertThat(pace.dueAt(false)).isEqualTo(2100);

    commitTaking(80, 3000);
    pace.sent(true, 3081);
    assertThat(pace.dueAt(false)).isEqualTo(3160);
  }

  @Test
  void outputWaitsForALullButNoLongerThanACommitTakes() {
    commitTaking(20, 1000);

    pace.sent(true, 2000);
    assertThat(pace.dueAt(false)).isEqualTo(2005);

    pace.sent(true, 2004);
    assertThat(pace.dueAt(false)).isEqualTo(2009);

    pace.sent(true, 2019);
    assertThat(pace.dueAt(false)).isEqualTo(2020);
  }

  @Test
  void changesOfStateAloneAreNotHurried() {
    commitTaking(10, 1000);
    pace.sent(false, 2000);
    pace.sent(false, 2050);

    assertThat(pace.dueAt(false)).isEqualTo(2150);
    pace.sent(false, 2950);
    assertThat(pace.dueAt(false)).isEqualTo(3000);
  }

  @Test
  void slowCommitsMakeBusyTransactionsLongerUpToASecond() {
    commitTaking(80, 1000);
    pace.sent(true, 2000);
    assertThat(pace.dueAt(true)).isEqualTo(2240);

    commitTaking(5000, 3000);
    pace.sent(true, 9000);
    assertThat(pace.dueAt(true)).isEqualTo(10_000);
  }

  @Test
  void aRequestThatWasIgnoredIsRepeatedAfterAPause() {
    pace.sent(true, 1000);
    pace.requested(2000);

    assertThat(pace.dueAt(false)).isEqualTo(2005);
    assertThat(pace.dueAt(true)).isEqualTo(2005);
  }

  @Test
  void aHeavyStreamSharesACommitForUpToASecondOnlyWhileCpuIsShort() {
    sendEachMillisecond(2, 1000, 1600);
    assertThat(pace.dueAt(true)).isEqualTo(1100);

    shortOfCpu = true;
    assertThat(pace.dueAt(true)).isEqualTo(1700);
    sendEachMillisecond(2, 1601, 1990);
    assertThat(pace.dueAt(true)).isEqualTo(2000);
  }

  @Test
  void whileCpuIsShortAPauseInAHeavyStreamEndsItsTransaction() {
    shortOfCpu = true;
    sendEachMillisecond(100, 1000, 1010);

    assertThat(pace.dueAt(false)).isEqualTo(1110);
  }

  @Test
  void whileCpuIsShortAFewRecordsWaitOnlyAMillisecondEach() {
    shortOfCpu = true;
    sendEachMillisecond(3, 1000, 1000);

    assertThat(pace.dueAt(false)).isEqualTo(1003);
  }

  private void sendEachMillisecond(int records, long first, long last) {
    for (long now = first; now <= last; now++) {
      for (int i = 0; i < records; i++) {
        pace.sent(true, now);
      }
    }
  }

  private void commitTaking(long millis, long from) {
    pace.sent(true, from);
    pace.requested(from);
    pace.committed(from + millis);
  }
}
