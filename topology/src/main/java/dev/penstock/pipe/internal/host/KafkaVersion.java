package dev.penstock.pipe.internal.host;

import dev.penstock.pipe.PipelineException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Refuses Kafka jars that are too old. Older ones lack transactional stores and ignore the settings
 * for them, so queries would see uncommitted data. This class uses nothing of Kafka's, because the
 * classes that it would use may be missing.
 */
public final class KafkaVersion {
  private static final String NEEDED = "4.4.0";

  private KafkaVersion() {}

  public static void check() {
    check("kafka-streams", "/kafka/kafka-streams-version.properties");
    check("kafka-clients", "/kafka/kafka-version.properties");
  }

  private static void check(String artifact, String versionFile) {
    Properties properties = new Properties();
    try (InputStream in = KafkaVersion.class.getResourceAsStream(versionFile)) {
      if (in != null) {
        properties.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A jar that was repackaged without its version file is assumed to be new enough.
    String found = properties.getProperty("version", NEEDED).strip();
    if (Arrays.compare(release(found), release(NEEDED)) < 0) {
      throw new PipelineException(
          ("Penstock needs %s %s or later, but the class path has %s. With Spring Boot, set the property kafka.version to %s;"
                  + " otherwise pin kafka-streams and kafka-clients in your build")
              .formatted(artifact, NEEDED, found, NEEDED));
    }
  }

  /** Returns the major and minor version. Confluent numbers its builds four majors ahead. */
  private static int[] release(String version) {
    int[] numbers =
        Pattern.compile("\\d+")
            .matcher(version)
            .results()
            .limit(2)
            .mapToInt(number -> Integer.parseInt(number.group()))
            .toArray();
    if (version.endsWith("-ccs") || version.endsWith("-ce")) {
      numbers[0] -= 4;
    }
    return numbers;
  }
}
