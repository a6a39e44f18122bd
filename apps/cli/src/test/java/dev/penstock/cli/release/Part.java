package dev.penstock.cli.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A part of what a release promises. Each is a file in the release's folder. */
public enum Part {
  JAVA(
      "Put the old form back beside the new one, deprecated if need be. Give a new method of an"
          + " interface a default body."),
  ARTIFACTS("Keep a module with these coordinates, which depends on wherever its classes went."),
  COMMANDS("Keep the old name as an alias, and give a new argument a default."),
  SETTINGS("Go on reading the old variable or config key beside the new one."),
  ROUTES("Keep serving the old route, parameter or field, and make a new one optional."),
  PARAMETERS("The node ignores the parameter, or no longer describes it. Make it work again."),
  JSON("Keep the old field, with its old type, beside the new one."),
  METRICS("Keep publishing the old metric, with its old labels, beside the new one.");

  private final String advice;

  Part(String advice) {
    this.advice = advice;
  }

  /** Returns the folder that holds a folder for each release. */
  static Path releases() {
    return SharedData.checkout().resolve("apps/cli/src/test/releases");
  }

  Path fileIn(Path release) {
    return release.resolve(name().toLowerCase(Locale.ROOT) + ".txt");
  }

  /** Fails unless this build keeps what every release promised in this part. */
  void check(Contract thisBuild) throws IOException {
    try (Stream<Path> folders = Files.list(releases())) {
      List<Path> releases = folders.filter(Files::isDirectory).sorted().toList();
      assertThat(releases).as("The releases in %s", releases()).isNotEmpty();
      for (Path release : releases) {
        check(release, thisBuild);
      }
    }
  }

  void check(Path release, Contract thisBuild) throws IOException {
    Contract released = Contract.parse(Files.readString(fileIn(release)));
    assertThat(released.subjects()).as("The contents of %s", fileIn(release)).isNotEmpty();
    List<String> breaks = released.breaksIn(thisBuild);
    if (!breaks.isEmpty()) {
      throw new AssertionError(
          "This build breaks programs written for release %s:\n  %s\n%s\nDo not edit %s: it records what was released."
              .formatted(
                  release.getFileName(), String.join("\n  ", breaks), advice, fileIn(release)));
    }
  }
}
