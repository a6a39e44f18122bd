package dev.penstock.node.internal.hosting;

import dev.penstock.node.Application;
import dev.penstock.node.Settings;
import java.util.List;

/**
 * What a node is to run.
 *
 * @param hosted each after those that it requires
 * @param loader sees the class path and {@code --app-jar}
 */
public record NodeConfig(
    Settings settings, List<Application> hosted, List<Application> installed, ClassLoader loader) {}
