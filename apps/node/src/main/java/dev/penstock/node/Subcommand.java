package dev.penstock.node;

/**
 * Marks a picocli {@code @Command} as a subcommand of {@code penstock}. Name the class, which needs
 * a public constructor, in {@code META-INF/services/dev.penstock.node.Subcommand}.
 *
 * <pre>{@code
 * public final @Command(name = "hello") class Hello implements Subcommand, Runnable {
 *   private @Spec CommandSpec spec;
 *
 *   public void run() {
 *     spec.commandLine().getOut().println("Hello");
 *   }
 * }
 * }</pre>
 *
 * <p>It inherits {@code --help}, and prints through {@code spec.commandLine().getOut()}, which is
 * UTF-8. If it throws a {@link Failure}, the exit status is 1. If it throws picocli's {@code
 * ParameterException}, the status is 2. An option of type {@code Duration} takes values such as
 * {@code 30s}.
 */
public interface Subcommand {}
