package dev.penstock.pipe.internal.deploy;

import dev.penstock.pipe.internal.cluster.Manifest;
import dev.penstock.serdes.AvroSerdes;
import dev.penstock.serdes.WriterSchemas;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Decides whether one Avro serde can read values that were written with other schemas. */
final class SchemaCheck {
  private static final int HEADER_BYTES = 10;
  private static final short SINGLE_OBJECT_MARK = (short) 0xC301;

  private final Schema reader;
  private final Manifest manifest;
  private final Map<Long, Optional<String>> problems = new HashMap<>();

  private SchemaCheck(Schema reader, Manifest manifest) {
    this.reader = reader;
    this.manifest = manifest;
  }

  /** Returns the check for a serde from {@link AvroSerdes}, and nothing for any other. */
  static Optional<SchemaCheck> of(@Nullable Serde<?> serde, Manifest manifest) {
    return Optional.ofNullable(serde)
        .flatMap(WriterSchemas::of)
        .map(schema -> new SchemaCheck(schema, manifest));
  }

  /** Returns the fingerprint that a value begins with, if it is in the single-object encoding. */
  static Optional<Long> fingerprintOf(@Nullable ByteBuffer value) {
    if (value == null
        || value.remaining() < HEADER_BYTES
        || value.getShort(value.position()) != SINGLE_OBJECT_MARK) {
      return Optional.empty();
    }
    return Optional.of(Long.reverseBytes(value.getLong(value.position() + Short.BYTES)));
  }

  /** Returns the fingerprint of the serde's own schema, and those earlier ones that it can read. */
  SortedSet<Long> readable(Set<Long> earlier) {
    SortedSet<Long> readable = new TreeSet<>(earlier);
    readable.removeIf(fingerprint -> problem(fingerprint).isPresent());
    readable.add(SchemaNormalization.parsingFingerprint64(reader));
    return readable;
  }

  /** Says why values with this fingerprint cannot be read, if they cannot. */
  Optional<String> problem(long fingerprint) {
    return problems.computeIfAbsent(fingerprint, this::compare);
  }

  private Optional<String> compare(long fingerprint) {
    Optional<Schema> writer = WriterSchemas.find(fingerprint).or(() -> manifest.find(fingerprint));
    if (writer.isEmpty()) {
      return Optional.of(
          "the record %s was written with a schema that the namespace never recorded. Pass that schema to AvroSerdes.of as an earlier one"
              .formatted(reader.getFullName()));
    }
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer.get())
        .getResult()
        .getIncompatibilities()
        .stream()
        .findFirst()
        .map(this::describe);
  }

  private String describe(SchemaCompatibility.Incompatibility change) {
    String field = fieldAt(change.getLocation());
    String what =
        "the record "
            + reader.getFullName()
            + (field.isEmpty() ? "" : " has the field '" + field + "', which");
    return change.getType()
            == SchemaCompatibility.SchemaIncompatibilityType.READER_FIELD_MISSING_DEFAULT_VALUE
        ? what + " is new and has no default. Give it one"
        : what
            + " has changed in a way that Avro cannot follow ("
            + change.getMessage()
            + "). Undo that change";
  }

  /** Turns a place such as {@code /fields/1/type/fields/0} into one such as {@code address.zip}. */
  private String fieldAt(String location) {
    List<String> names = new ArrayList<>();
    Schema schema = reader;
    for (Matcher step = Pattern.compile("fields/(\\d+)|items|values").matcher(location);
        step.find(); ) {
      if (schema.getType() == Schema.Type.RECORD) {
        Schema.Field field = schema.getFields().get(Integer.parseInt(step.group(1)));
        names.add(field.name());
        schema = field.schema();
      } else if (schema.getType() == Schema.Type.ARRAY) {
        schema = schema.getElementType();
      } else if (schema.getType() == Schema.Type.MAP) {
        schema = schema.getValueType();
      }
    }
    return String.join(".", names);
  }
}
