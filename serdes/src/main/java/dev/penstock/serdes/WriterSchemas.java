package dev.penstock.serdes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.kafka.common.serialization.Serde;

/**
 * Finds the schema that a record of {@link AvroSerdes} was written with. A pipe host attaches its
 * namespace here, so applications need not use this class. Thread-safe.
 *
 * <pre>{@code
 * Optional<Schema> schema = WriterSchemas.of(AvroSerdes.of(Invoice.class));
 * }</pre>
 *
 * <p>The schemas are shared by the whole process, because serdes are made before any host. That is
 * safe: a fingerprint is a hash of its schema, so it means the same in every namespace.
 */
public final class WriterSchemas {
  /**
   * This file is in the package of Penstock's generated classes. Each line is a released schema.
   */
  private static final String RELEASED_FILE = "released-schemas.jsonl";

  private static final Map<Long, Schema> RELEASED = new ConcurrentHashMap<>();
  private static final Map<Long, Schema> DECLARED = new ConcurrentHashMap<>();
  private static final Set<String> PACKAGES_READ = new HashSet<>();
  private static final List<Storage> ATTACHED = new CopyOnWriteArrayList<>();

  /** Keeps schemas for other processes and later releases. Its methods may block. */
  public interface Storage {
    /** Returns once these schemas, given by fingerprint, are durable. */
    void save(Map<Long, Schema> schemas);

    /** Returns a schema that any process has saved before now. */
    Optional<Schema> find(long fingerprint);
  }

  private WriterSchemas() {}

  /** Saves every schema of this process in {@code storage}, and uses it until it is detached. */
  public static void attach(Storage storage) {
    ATTACHED.add(storage);
    storage.save(Map.copyOf(DECLARED));
  }

  public static void detach(Storage storage) {
    ATTACHED.remove(storage);
  }

  /** Returns the schema of a serde that {@link AvroSerdes} made, and nothing for any other. */
  public static Optional<Schema> of(Serde<?> serde) {
    return serde instanceof SingleObjectSerde<?> avro
        ? Optional.of(avro.schema())
        : Optional.empty();
  }

  /** Looks for a schema in this process, and then in each attached storage. */
  public static Optional<Schema> find(long fingerprint) {
    return Optional.ofNullable(RELEASED.getOrDefault(fingerprint, DECLARED.get(fingerprint)))
        .or(
            () ->
                ATTACHED.stream()
                    .flatMap(storage -> storage.find(fingerprint).stream())
                    .findFirst());
  }

  /** A released schema need not be saved, because every later release has it in its jar. */
  static void declare(Schema schema) {
    long fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    if (!RELEASED.containsKey(fingerprint)) {
      DECLARED.put(fingerprint, schema);
    }
  }

  static void saveDeclared() {
    ATTACHED.forEach(storage -> storage.save(Map.copyOf(DECLARED)));
  }

  static synchronized void addReleased(Class<?> type) {
    URL file = PACKAGES_READ.add(type.getPackageName()) ? type.getResource(RELEASED_FILE) : null;
    if (file == null) {
      return;
    }
    try (InputStream in = file.openStream()) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> new Schema.Parser().parse(line))
          .forEach(
              schema -> RELEASED.put(SchemaNormalization.parsingFingerprint64(schema), schema));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
