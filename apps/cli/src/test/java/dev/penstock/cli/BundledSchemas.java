package dev.penstock.cli;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;

/** The schemas of Penstock's own Avro records, by full name. */
final class BundledSchemas {
  private BundledSchemas() {}

  /** Returns those on the class path. */
  static Map<String, Schema> byName() throws IOException {
    Map<String, Schema> schemas = new TreeMap<>();
    ClassPath.from(BundledSchemas.class.getClassLoader())
        .getTopLevelClassesRecursive("dev.penstock.schemas")
        .stream()
        .map(ClassPath.ClassInfo::load)
        .filter(SpecificRecord.class::isAssignableFrom)
        .map(SpecificData.get()::getSchema)
        .forEach(schema -> schemas.put(schema.getFullName(), schema));
    return schemas;
  }

  /** Returns those that {@link FormatMaker} wrote to a format's folder. */
  static Map<String, Schema> frozenIn(Path format) throws IOException {
    Map<String, Schema> schemas = new TreeMap<>();
    for (String line : Files.readAllLines(format.resolve("schemas.jsonl"))) {
      Schema schema = new Schema.Parser().parse(line);
      schemas.put(schema.getFullName(), schema);
    }
    return schemas;
  }
}
