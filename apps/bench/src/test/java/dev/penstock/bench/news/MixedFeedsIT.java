package dev.penstock.bench.news;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.node.Durations;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import picocli.CommandLine;

class MixedFeedsIT {
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Needs all of 127.0.0.0/8")
  void brokenAndThrottledFeedsCostTheOthersNoItem() {
    CommandLine run =
        new CommandLine(new MixedFeedsRun()).registerConverter(Duration.class, Durations::parse);

    assertThat(
            run.execute(
                "--feeds=300",
                "--interval=1s",
                "--posting=4s",
                "--set=fetch-timeout=2s",
                "--set=partitions=2",
                "--jvm=-XX:TieredStopAtLevel=1"))
        .isZero();
  }

  @Test
  void theLedgerNoticesALossAndARepeat() {
    Ledger ledger = new Ledger();
    ledger.posted("a");
    assertThat(ledger.balance().isExact()).isFalse();
    ledger.delivered("a");
    assertThat(ledger.balance().isExact()).isTrue();
    ledger.delivered("a");
    assertThat(ledger.balance().isExact()).isFalse();
  }
}
