package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that each public top-level type that users can compile against shows how it is used. */
class JavadocExamplesTest {
  private static final Pattern MODULE = Pattern.compile("<module>(.+)</module>");
  private static final Set<String> NOT_SHIPPED = Set.of("testing", "apps/bench");

  // The formatter indents everything but a top-level type and its comment.
  private static final Pattern PUBLIC_TYPE = Pattern.compile("^public ", Pattern.MULTILINE);
  private static final Pattern EXAMPLE =
      Pattern.compile("^ \\* <pre>\\{@code\\R \\* (?!}</pre>)", Pattern.MULTILINE);

  @Test
  void everyPublicTypeHasAnExampleInItsClassComment() throws IOException {
    List<String> checked = new ArrayList<>();
    List<Path> withoutExample = new ArrayList<>();
    for (Path file : sourcesOutsideInternal()) {
      String source = Files.readString(SharedData.checkout().resolve(file));
      Matcher type = PUBLIC_TYPE.matcher(source);
      if (type.find()) {
        checked.add(file.getFileName().toString());
        if (!EXAMPLE.matcher(source.substring(0, type.start())).find()) {
          withoutExample.add(file);
        }
      }
    }

    assertThat(checked).contains("Pipeline.java", "PipelineTester.java", "Application.java");
    assertThat(withoutExample).as("types with no <pre>{@code ...}</pre> example").isEmpty();
  }

  /** Returns paths within the checkout. Generated classes are not among them. */
  private static List<Path> sourcesOutsideInternal() throws IOException {
    Path checkout = SharedData.checkout();
    List<Path> sources = new ArrayList<>();
    Matcher module = MODULE.matcher(Files.readString(checkout.resolve("pom.xml")));
    while (module.find()) {
      Path folder = checkout.resolve(module.group(1)).resolve("src/main/java");
      if (!NOT_SHIPPED.contains(module.group(1)) && Files.isDirectory(folder)) {
        try (Stream<Path> files = Files.walk(folder)) {
          files
              .map(checkout::relativize)
              .filter(file -> file.toString().endsWith(".java"))
              .filter(file -> !file.toString().matches(".*\\binternal\\b.*"))
              .forEach(sources::add);
        }
      }
    }
    return sources;
  }
}
