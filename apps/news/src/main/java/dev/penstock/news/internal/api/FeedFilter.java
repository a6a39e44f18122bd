package dev.penstock.news.internal.api;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.penstock.node.Call;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The filter that the query parameters of {@code GET /api/feeds} describe. */
record FeedFilter(Set<FeedHealth.Status> statuses, Optional<String> topic, String words)
    implements Predicate<FeedView> {

  static FeedFilter of(Call call) {
    return new FeedFilter(
        call.query("status", FeedFilter::statuses)
            .filter(given -> !given.isEmpty())
            .orElse(EnumSet.allOf(FeedHealth.Status.class)),
        call.query("topic", FeedFields::topic).filter(topic -> !topic.isEmpty()),
        fold(call.query("q").orElse("").strip()));
  }

  @Override
  public boolean test(FeedView feed) {
    return statuses.contains(feed.status())
        && topic.map(wanted -> wanted.equals(feed.topic())).orElse(true)
        && (fold(feed.url()).contains(words)
            || (feed.title() != null && fold(feed.title()).contains(words)));
  }

  private static Set<FeedHealth.Status> statuses(String list) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(list)
        .map(FeedHealth.Status::parse)
        .collect(toSet());
  }

  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
