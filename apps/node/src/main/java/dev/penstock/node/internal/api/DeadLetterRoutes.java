package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.node.internal.api.PipeQueries.ResultPage;
import dev.penstock.pipe.DeadLetters;
import dev.penstock.pipe.DeadLetters.Selection;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that list, replay and discard dead letters. */
public record DeadLetterRoutes(DeadLetters letters) {
  private record SelectionJson(
      @JsonAlias("id")
          @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
          @JsonSetter(contentNulls = Nulls.FAIL)
          @Nullable List<String> ids,
      Optional<String> pipe,
      Optional<Instant> since,
      Optional<Instant> until,
      boolean all) {

    /**
     * A request with no conditions would select every letter, so a caller who wants that must say
     * so.
     */
    Selection selection() {
      if (ids != null && ids.isEmpty()) {
        throw Problem.badRequest("The field ids is empty. Name some letters, or leave it out.");
      }
      Selection chosen = select(ids == null ? List.of() : ids, pipe, since, until);
      if (chosen.equals(Selection.all()) && !all) {
        throw Problem.badRequest(
            "Say which letters, with ids, pipe, since or until; or all of them, with {\"all\": true}.");
      }
      return chosen;
    }
  }

  public void addTo(Routes routes) {
    routes.add(GET, "/api/dead-letters", Audience.ADMIN, this::list);
    routes.add(
        POST, "/api/dead-letters/replay", Audience.ADMIN, call -> act(call, letters::replay));
    routes.add(
        POST, "/api/dead-letters/discard", Audience.ADMIN, call -> act(call, letters::discard));
  }

  private void list(Call call) {
    Selection selection =
        select(
            call.context().queryParam("id"),
            call.query("pipe").filter(name -> !name.isEmpty()),
            call.query("since", DeadLetterRoutes::time),
            call.query("until", DeadLetterRoutes::time));
    call.reply(
        200,
        PipeQueries.run(call, () -> letters.list(selection, PipeQueries.after(call), call.limit()))
            .map(page -> ResultPage.of(page, Function.identity())));
  }

  /** Applies the conditions that a request has. One that names no ids is not limited by id. */
  private static Selection select(
      List<String> ids, Optional<String> pipe, Optional<Instant> since, Optional<Instant> until) {
    Selection selection = ids.isEmpty() ? Selection.all() : Selection.ofIds(ids);
    selection = pipe.map(selection::inPipe).orElse(selection);
    selection = since.map(selection::notBefore).orElse(selection);
    return until.map(selection::before).orElse(selection);
  }

  private static void act(Call call, Function<Selection, CompletableFuture<Long>> action) {
    call.reply(
        200,
        call.json(SelectionJson.class)
            .compose(body -> PipeQueries.run(call, () -> action.apply(body.selection())))
            .map(count -> Map.of("count", count)));
  }

  private static Instant time(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a time such as 2026-01-31T09:00:00Z", e);
    }
  }
}
