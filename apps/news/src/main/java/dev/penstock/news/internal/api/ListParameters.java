package dev.penstock.news.internal.api;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.penstock.news.internal.index.FeedFilter;
import dev.penstock.news.internal.index.FeedOrder;
import dev.penstock.news.internal.index.FeedQuery;
import dev.penstock.news.internal.index.Position;
import dev.penstock.node.Call;
import dev.penstock.node.Durations;
import dev.penstock.node.Problem;
import dev.penstock.web.WebUrl;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The query parameters of {@code GET /api/feeds}. */
record ListParameters(
    FeedFilter filter, @Nullable String url, FeedOrder order, @Nullable Position after, int limit) {
  private static final int MAX_LABELS = 32;
  private static final Set<String> NAMES =
      Set.of(
          "status",
          "topic",
          "q",
          "url",
          "label",
          "silentFor",
          "sort",
          "after",
          "limit",
          "access_token");
  private static final Set<String> REPEATABLE = Set.of("status", "label");

  static ListParameters of(Call call, Instant now) {
    FeedOrder order =
        call.query("sort", text -> text.isBlank() ? FeedOrder.BY_ID : FeedOrder.parse(text))
            .orElse(FeedOrder.BY_ID);
    return new ListParameters(
        new FeedFilter(
            statuses(call),
            Set.of(),
            call.query("topic", FeedFields::topic).filter(topic -> !topic.isEmpty()).orElse(null),
            labels(call),
            call.query("q").orElse("").strip(),
            call.query("silentFor").orElse("").isBlank()
                ? null
                : call.query("silentFor", Durations::parse).map(now::minus).orElse(null),
            Set.of()),
        call.query("url", FeedFields::url).map(WebUrl::text).orElse(null),
        order,
        after(call.query("after").orElse(""), order),
        call.limit());
  }

  /**
   * Names a parameter that does not have the effect that was likely meant. It is not refused,
   * because clients have been free to send such.
   */
  static Optional<String> warningFor(Call call) {
    return call.context().queryParams().names().stream()
        .flatMap(
            name ->
                flawOf(Ascii.toLowerCase(name), call.context().queryParam(name))
                    .map(
                        flaw ->
                            "The parameter '" + Ascii.truncate(name, 40, "...") + "' " + flaw + ".")
                    .stream())
        .findFirst();
  }

  private static Optional<String> flawOf(String name, List<String> values) {
    if (NAMES.stream().noneMatch(name::equalsIgnoreCase)) {
      return Optional.of("is unknown, and was ignored");
    }
    if (values.size() > 1 && !REPEATABLE.contains(name)) {
      return Optional.of("takes one value, and only its first was used");
    }
    if (name.equals("topic") && values.get(0).contains(",")) {
      return Optional.of(
          "takes one topic, and was read as '" + FeedFields.topic(values.get(0)) + "'");
    }
    return Optional.empty();
  }

  /** Returns the query to the index, given the ids of the feeds whose polls are late. */
  FeedQuery query(Set<String> overdue) {
    return new FeedQuery(filter.withOverdue(overdue), order, after, limit);
  }

  private static @Nullable Position after(String cursor, FeedOrder order) {
    try {
      return cursor.isEmpty() ? null : Position.parse(cursor, order);
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest(e.getMessage() + ".");
    }
  }

  private static List<String> labels(Call call) {
    List<String> labels =
        call.context().queryParam("label").stream()
            .filter(label -> !label.isEmpty())
            .map(label -> label.contains(":") ? label : label.replaceFirst("=", ":"))
            .toList();
    if (labels.size() > MAX_LABELS) {
      throw Problem.badRequest("Give label at most " + MAX_LABELS + " times.");
    }
    return labels;
  }

  private static Set<String> statuses(Call call) {
    String all = String.join(",", call.context().queryParam("status"));
    return call.query("status", first -> statuses(all)).orElse(Set.of());
  }

  private static Set<String> statuses(String list) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(list)
        .map(word -> FeedHealth.Status.parse(word).word())
        .collect(toSet());
  }
}
