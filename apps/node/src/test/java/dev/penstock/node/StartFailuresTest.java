package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.Ports;
import dev.penstock.testing.Ran;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these ends before a broker has started. */
class StartFailuresTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--shop-delay=soon | 2 | Wrong value for --shop-delay",
        "--namespace=a.b | 2 | no dots",
        "--bootstrap-servers=localhost | 2 | needs a port",
        "--namespaces=x | 2 | Did you mean --namespace?",
        "--bind=0.0.0.0 | 2 | needs --admin-token",
        "--apps=nope | 2 | no application named 'nope'",
        "--no-embedded-broker | 2 | Give --bootstrap-servers",
        "--tls-cert=only.pem | 2 | both --tls-cert and --tls-key",
        "feeds.opml | 2 | None of the hosted applications reads files",
        "--config=missing.properties | 1 | no such file",
        "--kafka-config=missing.properties | 1 | Check --kafka-config",
        "--app-jar=missing.jar | 1 | Check --app-jar",
        "--app-jar=pom.xml | 1 | Cannot read pom.xml as a jar"
      })
  void aMistakeInTheSettingsIsNamed(String argument, int status, String message) {
    run("--http-port=0", argument).failedInOneLine(status, message);
  }

  @Test
  void aPortInUseNamesItsFlag() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      run("--http-port=" + port).failedInOneLine(1, port + " is already in use", "--http-port");
      run("--http-port=0", "--kafka-port=" + port)
          .failedInOneLine(1, port + " is already in use", "--kafka-port");
    }
  }

  @Test
  void aClusterThatDoesNotAnswerIsNamed() {
    String nobody = "127.0.0.1:" + Ports.free();
    run("--http-port=0", "--bootstrap-servers=" + nobody, "--kafka-wait=1s")
        .failedInOneLine(1, nobody + " did not answer in 1s", "--bootstrap-servers");
  }

  @Test
  void aWrongClientPropertyIsNamed() throws IOException {
    Path config = Files.writeString(folder.resolve("client"), "security.protocol=TSL\n");
    run(
            "--http-port=0",
            "--bootstrap-servers=127.0.0.1:" + Ports.free(),
            "--kafka-config=" + config)
        .failedInOneLine(1, "security.protocol", "--kafka-config");
  }

  @Test
  void aDataFolderThatCannotBeMadeIsNamed() throws IOException {
    Files.writeString(folder.resolve("data"), "a file");
    run("--http-port=0").failedInOneLine(1, "Cannot write to the data folder", "--data");
  }

  @Test
  void aDataFolderOfANewerFormatIsRefusedUntouched() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data"));
    Path marker = Files.writeString(data.resolve("format"), "3\n");
    run("--http-port=0").failedInOneLine(1, "has format 3", "nothing was changed");
    try (Stream<Path> contents = Files.list(data)) {
      assertThat(contents).containsExactly(marker);
    }
    assertThat(marker).hasContent("3");
  }

  private Ran run(String... more) {
    Stream<String> common = Stream.of("run", "--apps=shop", "--data=" + folder.resolve("data"));
    return Ran.penstock(Stream.concat(common, Stream.of(more)).toArray(String[]::new));
  }
}
