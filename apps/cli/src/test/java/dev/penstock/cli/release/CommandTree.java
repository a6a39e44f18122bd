package dev.penstock.cli.release;

import static dev.penstock.cli.release.Contract.REQUIRES;

import dev.penstock.node.Subcommand;
import dev.penstock.testing.Ran;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Spec;

/** Describes commands, their flags and their arguments, hidden ones and aliases included. */
public final class CommandTree {
  private static final String PROBE = "probe";

  private CommandTree() {}

  /** A command that hands over the tree in which it runs. */
  @Command(name = PROBE)
  public static final class Probe implements Subcommand, Runnable {
    private static final AtomicReference<CommandSpec> ROOT = new AtomicReference<>();

    @Spec private CommandSpec spec;

    @Override
    public void run() {
      ROOT.set(spec.root());
    }
  }

  /**
   * Returns the tree that {@code penstock} parses its arguments with. It adds a command as a user
   * would, because that works in every release, while internal classes change.
   */
  static CommandSpec ofPenstock(Path scratch) throws IOException {
    Path services = Files.createDirectories(scratch.resolve("META-INF/services"));
    Files.writeString(services.resolve(Subcommand.class.getName()), Probe.class.getName());
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {scratch.toUri().toURL()}, usual)) {
      thread.setContextClassLoader(loader);
      Ran.penstock(PROBE).result();
    } finally {
      thread.setContextClassLoader(usual);
    }
    CommandSpec root = Probe.ROOT.get();
    root.removeSubcommand(PROBE);
    return root;
  }

  static Contract describe(CommandSpec root) {
    Contract contract = new Contract();
    describe(root.name(), root, contract);
    return contract;
  }

  private static void describe(String name, CommandSpec command, Contract contract) {
    contract.state(name, "is a command");
    for (OptionSpec option : command.options()) {
      for (String flag : option.names()) {
        describe(name, flag + (option.arity().min() > 0 ? " VALUE" : ""), option, contract);
        if (option.negatable()) {
          contract.state(name, command.negatableOptionTransformer().makeNegative(flag, command));
        }
        if (option.arity().min() == 0 && option.arity().max() > 0) {
          contract.state(name, flag + "=VALUE");
        }
      }
    }
    for (PositionalParamSpec argument : command.positionalParameters()) {
      describe(name, "argument " + (argument.index().min() + 1), argument, contract);
    }
    command
        .subcommands()
        .forEach((word, child) -> describe(name + " " + word, child.getCommandSpec(), contract));
  }

  private static void describe(String command, String usage, ArgSpec argument, Contract contract) {
    contract.state(command, usage + (argument.isMultiValue() ? ", repeatable" : ""));
    contract.imply(command, usage);
    // What an optional group requires is needed only once the group is used.
    if (argument.required()
        && (argument.group() == null || argument.group().multiplicity().min() > 0)) {
      contract.state(command, REQUIRES + usage);
    }
  }
}
