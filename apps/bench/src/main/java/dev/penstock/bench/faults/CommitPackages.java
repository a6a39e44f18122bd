package dev.penstock.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds the packages of earlier commits, and keeps them until {@code mvn clean}. */
final class CommitPackages {
  private static final String CACHE = "apps/bench/target/packages";

  private CommitPackages() {}

  /** Returns the unpacked package of a commit of this repository. */
  static Path of(String commit) throws IOException, InterruptedException {
    Path checkout = SharedData.checkout();
    String hash = run(checkout, "git", "rev-parse", "--verify", commit + "^{commit}").strip();
    Path cache = Files.createDirectories(checkout.resolve(CACHE));
    Path built = cache.resolve(hash);
    if (!Files.exists(built)) {
      // The sources are beside the cache, so that one rename puts the whole package in place.
      Path sources = Files.createTempDirectory(cache, "building");
      try {
        run(checkout, "git", "archive", "--output=" + sources.resolve("sources.tar"), hash);
        run(sources, "tar", "-xf", "sources.tar");
        run(sources, "sh", "penstock", "--version");
        Files.move(sources.resolve("apps/cli/target/launcher"), built);
      } finally {
        MoreFiles.deleteRecursively(sources, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    return built;
  }

  /** Returns a command's output. Its progress and its errors go to this process's own. */
  private static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("'" + String.join(" ", command) + "' failed in " + folder);
    }
    return output;
  }
}
