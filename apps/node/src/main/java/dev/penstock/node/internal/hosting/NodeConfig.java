package dev.penstock.node.internal.hosting;

import dev.penstock.node.Application;
import dev.penstock.node.Settings;
import java.util.List;

/**
 * A node's checked settings, and the applications that they select.
 *
 * @param hosted the applications to start, each listed after those that it requires
 * @param loader the class loader for the class path and {@code --app-jar}
 */
public record NodeConfig(
    Settings settings, List<Application> hosted, List<Application> installed, ClassLoader loader) {}
