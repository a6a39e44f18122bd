package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.TEXT;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;

/** A view that adds up the values of the keys with a prefix, and saves itself in a file. */
final class SumView implements LocalView<Long, String, Long> {
  private static final Store.OfValue<Long> AMOUNTS = Store.ofValue("amounts", LONG);
  private static final String POSITION = "=position";

  /** A view fails to take a negative amount while this is set. */
  static final AtomicBoolean REFUSES_NEGATIVES = new AtomicBoolean();

  private final Properties amounts = new Properties();
  private final Path file;
  private final List<String> taken;

  private SumView(Path folder, List<String> taken) throws IOException {
    this.file = folder.resolve("amounts.properties");
    this.taken = taken;
    if (Files.exists(file)) {
      try (Reader reader = Files.newBufferedReader(file)) {
        amounts.load(reader);
      }
    }
  }

  /** Returns the view, which notes in {@code taken} each key that it is given. */
  static View<Long, String, Long> of(List<String> taken) {
    return View.of("sum", AMOUNTS, TEXT, LONG, (partition, folder) -> new SumView(folder, taken));
  }

  /** Returns a pipeline that stores each key's number, or removes the key for zero. */
  static Pipeline pipeline(Topic<String> input, View<Long, String, Long> view) {
    Pipeline p = Pipeline.named("p");
    p.from("source", input)
        .keyed(
            "store",
            (value, context) -> {
              if (value.equals("0")) {
                context.state(AMOUNTS).clear();
              } else {
                context.state(AMOUNTS).set(Long.valueOf(value));
              }
            },
            AMOUNTS);
    return p.view(view);
  }

  static long total(List<? extends Long> parts) {
    return parts.stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public void put(ViewKey key, Long value) throws IOException {
    if (value < 0 && REFUSES_NEGATIVES.get()) {
      throw new IOException("No negatives");
    }
    taken.add(key.text());
    amounts.setProperty(key.text(), value.toString());
  }

  @Override
  public void remove(ViewKey key) {
    amounts.remove(key.text());
  }

  @Override
  public void clear() {
    amounts.clear();
  }

  @Override
  public Long answer(String prefix) {
    if (prefix.isEmpty()) {
      throw new IllegalArgumentException("Give a prefix");
    }
    return amounts.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix))
        .mapToLong(key -> Long.parseLong(amounts.getProperty(key, "0")))
        .sum();
  }

  @Override
  public void save(String position) throws IOException {
    amounts.setProperty(POSITION, position);
    try (Writer writer = Files.newBufferedWriter(file)) {
      amounts.store(writer, null);
    }
  }

  @Override
  public Optional<String> savedPosition() {
    return Optional.ofNullable(amounts.getProperty(POSITION));
  }
}
