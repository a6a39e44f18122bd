package dev.penstock.cli.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds commands, flags, variables and config keys to those of every release. */
class ReleasedCommandsIT {
  @TempDir Path scratch;

  @Test
  void everyReleasedCommandAndFlagIsStillAccepted() throws IOException {
    Part.COMMANDS.check(CommandTree.describe(CommandTree.ofPenstock(scratch)));
  }

  @Test
  void everyReleasedVariableAndConfigKeyIsStillRead() throws IOException {
    Part.SETTINGS.check(SettingSources.of(CommandTree.ofPenstock(scratch), scratch));
  }

  @Test
  void aLostCommandOrFlagAndANewDemandAreNamedButAnAdditionIsNot() throws IOException {
    CommandSpec penstock = CommandTree.ofPenstock(scratch);
    penstock.removeSubcommand("stores");
    CommandSpec tail = penstock.subcommands().get("tail").getCommandSpec();
    tail.remove(tail.findOption("--last"));
    tail.addOption(OptionSpec.builder("--colour").type(String.class).required(true).build());
    tail.addOption(OptionSpec.builder("--harmless").build());

    assertThatThrownBy(() -> Part.COMMANDS.check(CommandTree.describe(penstock)))
        .hasMessageContainingAll(
            "penstock stores is gone",
            "penstock tail has lost or changed: --last VALUE",
            "penstock tail now requires --colour VALUE")
        .hasMessageNotContaining("--harmless");
  }

  @Test
  void aKeyOrVariableThatIsNotReadIsNotCounted() throws IOException {
    assertThat(SettingSources.acceptedKeys(List.of("bind", "no-such-key"), scratch))
        .containsExactly("bind");
    assertThat(SettingSources.suppliesToken("PENSTOCK_NO_SUCH_TOKEN")).isFalse();
  }
}
