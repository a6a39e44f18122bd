package dev.penstock.bench.pipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OutputCheckTest {
  private final OutputCheck check = new OutputCheck(4, 2);

  @Test
  void keysMayOvertakeEachOther() {
    accept(1, 3, 0, 2);
    assertThat(check.count()).isEqualTo(4);
  }

  @Test
  void aRepeatedResultFails() {
    assertThatThrownBy(() -> accept(0, 1, 0)).hasMessageContaining("record 0 came twice");
  }

  @Test
  void aGapInAKeysResultsFails() {
    assertThatThrownBy(() -> accept(0, 3)).hasMessageContaining("record 1 is lost or out of order");
  }

  @Test
  void aRecordThatIsNoInputsResultFails() {
    assertThatThrownBy(() -> check.accept("key0", Work.value(0))).hasMessageContaining("No input");
    assertThatThrownBy(() -> check.accept("key1", Work.result(Work.value(0))))
        .hasMessageContaining("No input");
    assertThatThrownBy(() -> accept(0, 2, 4)).hasMessageContaining("No input");
  }

  private void accept(int... numbers) {
    for (int number : numbers) {
      check.accept(Work.key(number, 2), Work.result(Work.value(number)));
    }
  }
}
