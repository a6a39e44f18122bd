package dev.penstock.pipe.internal.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.pipe.PipelineException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "replication.factor,three",
    "max.request.size,4MB",
    "auto.offset.reset,by_duration:1h"
  })
  void aValueThatCannotBeReadIsRefusedByTheNameOfItsSetting(String setting, String value) {
    assertThatThrownBy(() -> new UserSettings(Map.of(setting, value), false, false).replication())
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(setting);
  }
}
