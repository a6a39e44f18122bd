package dev.penstock.node;

/**
 * Marks a picocli {@code @Command} as a subcommand of {@code penstock}. Name the class, which needs
 * a public constructor, in {@code META-INF/services/dev.penstock.node.Subcommand}.
 *
 * <p>It inherits {@code --help}, and prints through {@code spec.commandLine().getOut()}, which is
 * UTF-8. A {@link Failure} exits with 1, picocli's {@code ParameterException} with 2. Options of
 * type {@code Duration} read like {@code 30s}.
 */
public interface Subcommand {}
