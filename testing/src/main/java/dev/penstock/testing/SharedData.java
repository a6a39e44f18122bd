package dev.penstock.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public test data, kept in a folder named {@code shared} beside the checkout. */
public final class SharedData {
  private SharedData() {}

  /** Returns the root of the checkout. */
  public static Path checkout() {
    return Path.of(System.getProperty("penstock.root", ".")).toAbsolutePath().normalize();
  }

  /** Returns a path such as {@code data/feeds/real}, or skips the test if it is absent. */
  public static Path require(String relative) {
    Path path = checkout().resolveSibling("shared").resolve(relative);
    assumeTrue(Files.exists(path), "Skipped: no public test data at " + path);
    return path;
  }
}
