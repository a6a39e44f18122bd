package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;
import dev.penstock.node.Setting;
import dev.penstock.node.internal.folder.FileErrors;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.io.input.XmlStreamReader;

/**
 * Reads a Java properties file. It is taken to be UTF-8, unless a byte order mark says otherwise.
 */
public final class PropertiesFile {
  private PropertiesFile() {}

  /**
   * Returns the file's entries, without trailing blanks. An error message points to the setting
   * {@code namedBy}.
   */
  public static Map<String, String> read(Path file, Setting<?> namedBy) {
    Properties properties = new Properties();
    try (Reader text = XmlStreamReader.builder().setPath(file).get()) {
      properties.load(text);
    } catch (IOException e) {
      throw new Failure(
          "Cannot read %s: %s. Check --%s.".formatted(file, FileErrors.reason(e), namedBy.name()),
          e);
    } catch (IllegalArgumentException e) {
      throw new Failure("Cannot read " + file + ": a backslash must be written twice.", e);
    }
    Map<String, String> entries = new TreeMap<>();
    properties.forEach((key, value) -> entries.put(key.toString(), value.toString().strip()));
    return entries;
  }
}
