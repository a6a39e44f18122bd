package dev.penstock.node.internal.api;

import com.google.common.base.Throwables;
import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.pipe.Page;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a caller's question to the pipe library. */
final class Queries {
  /** A page that says whether a standby answered it. */
  record Answers<T>(List<T> items, @Nullable String next, boolean stale) {
    static <S, T> Answers<T> of(Page<S> page, Function<S, T> view) {
      return new Answers<>(
          page.items().stream().map(view).toList(), page.next().orElse(null), page.stale());
    }
  }

  private Queries() {}

  /** Asks; an argument that the library refuses is the caller's mistake, and so a 400. */
  static <T> Future<T> ask(Call call, Supplier<CompletableFuture<T>> question) {
    return Future.succeededFuture()
        .compose(begun -> call.on(question.get()))
        .recover(cause -> Future.failedFuture(blame(cause)));
  }

  static String after(Call call) {
    return call.query("after").orElse("");
  }

  private static Throwable blame(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(IllegalArgumentException.class::isInstance)
        .findFirst()
        .<Throwable>map(refusal -> Problem.badRequest(String.valueOf(refusal.getMessage())))
        .orElse(failure);
  }
}
