package dev.penstock.pipe.testkit;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.View;
import dev.penstock.pipe.internal.pipes.SetContext;
import dev.penstock.pipe.internal.views.OpenView;
import dev.penstock.schemas.pipe.StoreQuery;
import dev.penstock.schemas.pipe.StoreReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The views of one partition in a test. Each has a temporary folder, which a crash loses. */
final class TestViews {
  private final Map<String, OpenView<?, ?, ?>> views = new HashMap<>();
  private @Nullable Path folder;

  TestViews(SetContext context, int partition) {
    try {
      for (View<?, ?, ?> view : context.set().views()) {
        folder = folder == null ? Files.createTempDirectory("penstock-views") : folder;
        OpenView<?, ?, ?> opened =
            new OpenView<>(view, context.set(), context.namespace(), partition, folder);
        views.put(view.name(), opened);
        opened.view.clear();
      }
    } catch (Exception e) {
      throw new IllegalStateException("A view cannot be opened", e);
    }
  }

  void apply(Bytes key, byte @Nullable [] value) {
    try {
      for (OpenView<?, ?, ?> view : views.values()) {
        view.apply(key.get(), value);
      }
    } catch (Exception e) {
      throw new IllegalStateException("A view has failed to take a change", e);
    }
  }

  StoreReply answer(StoreQuery query) {
    return requireNonNull(views.get(query.getView())).answer(query);
  }

  void close() {
    views.values().forEach(OpenView::close);
    if (folder != null) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
