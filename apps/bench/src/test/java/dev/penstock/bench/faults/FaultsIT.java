package dev.penstock.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FaultsIT {
  @Test
  void theGuaranteesHoldUnderFaultsAndEachCheckNoticesItsOwnViolation() throws Exception {
    List<Fault> schedule = List.of(Fault.WIPE_NODE, Fault.KILL_BROKER, Fault.FREEZE_NODE);

    History.Snapshot history = FaultRun.record(1, 2, schedule, new Random(1));

    assertThat(Check.allViolations(history)).isEmpty();
    for (Check planted : Check.values()) {
      History.Snapshot damaged = planted.plantedIn(history);
      assertThat(Check.values())
          .filteredOn(check -> !check.violations(damaged).isEmpty())
          .containsExactly(planted);
    }
  }
}
