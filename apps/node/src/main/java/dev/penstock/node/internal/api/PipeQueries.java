package dev.penstock.node.internal.api;

import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.pipe.Page;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a route's query on the pipe library, and adapts its results and errors to HTTP. */
final class PipeQueries {
  /** A page of results. It is {@code stale} if a standby answered in place of the owner. */
  record ResultPage<T>(List<T> items, @Nullable String next, boolean stale) {
    static <S, T> ResultPage<T> of(Page<S> page, Function<S, T> view) {
      return new ResultPage<>(
          page.items().stream().map(view).toList(), page.next().orElse(null), page.stale());
    }
  }

  private PipeQueries() {}

  /**
   * Runs the query. If the library refuses an argument, that is the caller's mistake and gives a
   * 400.
   */
  static <T> Future<T> run(Call call, Supplier<CompletableFuture<T>> query) {
    return Future.succeededFuture()
        .compose(begun -> call.on(query.get()))
        .recover(cause -> Future.failedFuture(Problem.ofRefusedArgument(cause)));
  }

  static String after(Call call) {
    return call.query("after").orElse("");
  }
}
