package dev.penstock.node.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.node.Setting;
import dev.penstock.node.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Setting<Duration> DELAY =
      Setting.duration("delay", "1s", "A delay.").withOverrides();

  @TempDir Path folder;

  @Test
  void aFlagWinsOverAVariableWhichWinsOverTheFile() throws IOException {
    String config = config("http-port=1\nkafka-port=1\nnamespace=file\n");
    Settings settings =
        settings(
            Map.of("PENSTOCK_HTTP_PORT", "2", "PENSTOCK_KAFKA_PORT", "2", "PENSTOCK_NAMESPACE", ""),
            config,
            "--http-port",
            "3");
    assertThat(settings.get(NodeSettings.HTTP_PORT)).isEqualTo(3);
    assertThat(settings.get(NodeSettings.KAFKA_PORT)).isEqualTo(2);
    assertThat(settings.get(NodeSettings.NAMESPACE)).isEqualTo("file");
    assertThat(settings.get(NodeSettings.BIND)).isEqualTo("127.0.0.1");
  }

  @Test
  void aSwitchIsSetEitherWayWhateverItsDefault() {
    assertThat(settings(Map.of()).get(NodeSettings.FSYNC)).isTrue();
    assertThat(settings(Map.of(), "--no-fsync").get(NodeSettings.FSYNC)).isFalse();
    assertThat(settings(Map.of(), "--fsync=false").get(NodeSettings.FSYNC)).isFalse();
    assertThat(settings(Map.of(), "--fsync=off").get(NodeSettings.FSYNC)).isFalse();
    assertThat(settings(Map.of("PENSTOCK_FSYNC", "off")).get(NodeSettings.FSYNC)).isFalse();
    assertThat(settings(Map.of("PENSTOCK_FSYNC", "0"), "--fsync").get(NodeSettings.FSYNC)).isTrue();
    assertThat(settings(Map.of(), "--verbose").get(NodeSettings.VERBOSE)).isTrue();
    assertThat(settings(Map.of(), "--no-verbose").get(NodeSettings.VERBOSE)).isFalse();
  }

  @Test
  void aListTakesCommasAndRepeats() {
    assertThat(settings(Map.of(), "--apps", "a, b", "--apps=c").get(NodeSettings.APPS))
        .containsExactly("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aFileAsWindowsSavesItReadsLikeACleanOne(Charset charset) throws IOException {
    Path file = folder.resolve("config");
    Files.writeString(file, "\ufeffdata = données \r\n# note\r\n\r\nhttp-port: 9\r\n", charset);
    Map<String, String> entries = PropertiesFile.read(file, NodeSettings.CONFIG);
    assertThat(entries).isEqualTo(Map.of("data", "données", "http-port", "9"));
  }

  @Test
  void theFileOverridesASettingByName() throws IOException {
    Settings settings = settings(Map.of(), config("delay.example.com=5s\n"));
    assertThat(settings.overrides(DELAY)).isEqualTo(Map.of("example.com", Duration.ofSeconds(5)));
    assertThat(settings.get(DELAY)).isEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aMistakeIsBlamedOnWhereItWasMade() throws IOException {
    String misspelt = config("http_port=1\n");
    assertThatThrownBy(() -> settings(Map.of(), misspelt)).hasMessageContaining("'http_port'");
    assertThatThrownBy(() -> settings(Map.of("PENSTOCK_DELAY", "5")))
        .hasMessageContaining("PENSTOCK_DELAY");
  }

  @Test
  void aRefusedUrlDoesNotShowItsPassword() {
    assertThatThrownBy(() -> settings(Map.of(), "--schema-registry=http://me:hunter 2@localhost"))
        .hasMessageContaining("--schema-registry")
        .hasMessageNotContaining("hunter");
  }

  private String config(String text) throws IOException {
    return "--config=" + Files.writeString(folder.resolve("config"), text);
  }

  private static Settings settings(Map<String, String> variables, String... arguments) {
    List<Setting<?>> declared = new ArrayList<>(NodeSettings.ALL);
    declared.add(DELAY);
    return SettingSources.of(SettingFlags.peek(arguments, declared), variables)
        .checkedAgainst(declared);
  }
}
