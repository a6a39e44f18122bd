package dev.penstock.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.testing.SharedData;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.springframework.boot.SpringBootVersion;

/** The page shows the code that {@link ShopIT} runs, and the versions that it runs on. */
class RecipePageTest {
  private static final Path MODULE = SharedData.checkout().resolve("examples/spring-boot");

  private final String page =
      Files.readString(SharedData.checkout().resolve("docs/spring-boot.md"));

  RecipePageTest() throws IOException {}

  @ParameterizedTest
  @ValueSource(strings = {"Shop", "Pipes", "AsyncSteps", "FatalErrors"})
  void thePageHasTheClassWithoutItsImports(String name) throws IOException {
    String source =
        Files.readString(
            MODULE.resolve("src/main/java/dev/penstock/examples/spring/" + name + ".java"));
    assertThat(blocks("java"))
        .hasSize(4)
        .contains(source.substring(source.indexOf("\n\n", source.lastIndexOf("\nimport ")) + 2));
  }

  @Test
  void thePageHasTheProperties() throws IOException {
    assertThat(blocks("properties"))
        .containsExactly(
            Files.readString(MODULE.resolve("src/main/resources/application.properties")));
  }

  @Test
  void thePageHasTheDependencies() throws IOException {
    String pom = Files.readString(MODULE.resolve("pom.xml"));
    assertThat(dependencies(String.join("", blocks("xml"))))
        .isNotEmpty()
        .isEqualTo(dependencies(pom.substring(pom.indexOf("</dependencyManagement>"))));
  }

  @Test
  void thePageNamesTheVersionsThatAreTested() {
    assertThat(page)
        .contains(
            "<version>" + SpringBootVersion.getVersion() + "</version>",
            "| Kafka | " + versionOf(KafkaStreams.class) + " |",
            "| Jackson 2 | " + versionOf(ObjectMapper.class) + " |",
            "| Micrometer | " + versionOf(MeterRegistry.class) + " |",
            "| SLF4J | " + versionOf(Logger.class) + " |",
            "| Avro | " + versionOf(Schema.class) + " |");
  }

  /** Maven keeps each jar in a folder that is named after its version. */
  private static String versionOf(Class<?> type) {
    String[] path =
        type.getProtectionDomain().getCodeSource().getLocation().getPath().split("/", -1);
    return path[path.length - 2];
  }

  private List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Returns the group and artifact of each dependency that is not only for tests. */
  private static List<String> dependencies(String xml) {
    return Pattern.compile("<dependency>.*?</dependency>")
        .matcher(xml.replaceAll("\\s", ""))
        .results()
        .map(MatchResult::group)
        .filter(dependency -> !dependency.contains("<scope>test"))
        .map(dependency -> dependency.replaceFirst("<version>.*</version>", ""))
        .toList();
  }
}
