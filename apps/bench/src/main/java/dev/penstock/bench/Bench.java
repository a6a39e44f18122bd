package dev.penstock.bench;

import dev.penstock.node.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Runs the {@link Benchmark} that its first argument names. */
@Command(
    name = "apps/bench/run",
    synopsisSubcommandLabel = "NAME",
    description = "Runs one benchmark or fault run, on loopback only.")
public final class Bench {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Bench() {}

  public static void main(String[] arguments) {
    CommandLine root = new CommandLine(new Bench());
    ServiceLoader.load(Benchmark.class).stream()
        .map(provider -> new CommandLine(provider.get()))
        .sorted(Comparator.comparing(CommandLine::getCommandName))
        .forEach(root::addSubcommand);
    System.exit(root.registerConverter(Duration.class, Durations::parse).execute(arguments));
  }
}
