package dev.penstock.news.internal.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.penstock.news.internal.lists.TopicNames;
import dev.penstock.schemas.news.Access;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.Validators;
import dev.penstock.web.WebUrl;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes what a user has set into a feed's record. */
public final class FeedEdits {
  private FeedEdits() {}

  /** Returns the id of a feed that is first added under this URL, which has no credentials. */
  @SuppressWarnings("deprecation") // MD5 only makes a name here, and protects nothing.
  public static String idOf(String url) {
    return Hashing.md5().hashString(url, UTF_8).toString();
  }

  static Feed create(FeedSettings settings, Instant now) {
    String url = settings.getUrl();
    Feed feed =
        Feed.newBuilder()
            .setId(idOf(url))
            .setUrl(url)
            .setAccess(new Access(WebUrl.parse(url).origin(), null, Map.of()))
            .setValidators(noValidators())
            .setAdded(now)
            .build();
    addAgain(feed, settings);
    return feed;
  }

  /**
   * Applies the settings of a feed that is added a second time. The URL stays as it is, because the
   * feed may have moved since it was first added.
   */
  static void addAgain(Feed feed, FeedSettings settings) {
    String topic = feed.getTopic();
    boolean hadOwnTitle = feed.getListedTitle() != null;
    if (settings.getBasic() != null || settings.getHeaders() != null) {
      bindAccess(feed, settings.getUrl());
    }
    set(feed, settings);
    // A list is often imported at every start, and that must not move its feeds to new channels.
    if (settings.getTopic() != null && TopicNames.withoutSigns(settings.getTopic()).equals(topic)) {
      feed.setTopic(topic);
    }
    // An OPML export gives the publisher's title, which must not come back as the user's own.
    if (!hadOwnTitle && Objects.equals(feed.getListedTitle(), feed.getTitle())) {
      feed.setListedTitle(null);
    }
  }

  static void change(Feed feed, FeedSettings settings) {
    if (settings.getUrl() != null && !settings.getUrl().equals(feed.getUrl())) {
      feed.setUrl(settings.getUrl());
      feed.setDuplicateOf(null);
    }
    if (settings.getUrl() != null
        || settings.getHeaders() != null
        || settings.getHeaderChanges() != null) {
      bindAccess(feed, feed.getUrl());
    }
    set(feed, settings);
  }

  /** Returns the feed as it will be once it has been added again with these settings. */
  public static Feed addedAgain(Feed feed, FeedSettings settings) {
    Feed copy = Feed.newBuilder(feed).build();
    addAgain(copy, settings);
    return copy;
  }

  /** Returns the feed as it will be after this change. */
  public static Feed changed(Feed feed, FeedSettings settings) {
    Feed copy = Feed.newBuilder(feed).build();
    change(copy, settings);
    return copy;
  }

  public static Validators noValidators() {
    return new Validators(null, null, 0L);
  }

  /**
   * Ties the feed's credentials and headers to the server of this URL. If they were given for
   * another server, they are dropped, so that they cannot leak to this one.
   */
  private static void bindAccess(Feed feed, String url) {
    WebUrl server = WebUrl.parse(url);
    Access old = feed.getAccess();
    feed.setAccess(
        server.mayGetSecretsOf(old.getOrigin())
            ? new Access(server.origin(), old.getBasic(), old.getHeaders())
            : new Access(server.origin(), null, Map.of()));
  }

  private static void set(Feed feed, FeedSettings settings) {
    ifGiven(settings.getBasic(), feed.getAccess()::setBasic);
    ifGiven(settings.getHeaders(), feed.getAccess()::setHeaders);
    ifGiven(settings.getTitle(), title -> feed.setListedTitle(Strings.emptyToNull(title)));
    ifGiven(settings.getTopic(), topic -> feed.setTopic(Strings.emptyToNull(topic)));
    ifGiven(settings.getLabels(), feed::setLabels);
    ifGiven(settings.getMinInterval(), millis -> feed.setMinInterval(millis < 0 ? null : millis));
    ifGiven(settings.getMaxInterval(), millis -> feed.setMaxInterval(millis < 0 ? null : millis));
    ifGiven(settings.getBackfill(), count -> feed.setBackfill(count < 0 ? null : count));
    ifGiven(settings.getPaused(), feed::setPaused);
    ifGiven(settings.getFullText(), wanted -> feed.setFullText(wanted < 0 ? null : wanted > 0));
    ifGiven(settings.getCharset(), name -> feed.setCharset(Strings.emptyToNull(name)));
    ifGiven(
        settings.getLabelChanges(),
        changes -> feed.setLabels(merged(feed.getLabels(), changes, String::equals)));
    Access access = feed.getAccess();
    ifGiven(
        settings.getHeaderChanges(),
        changes ->
            access.setHeaders(merged(access.getHeaders(), changes, String::equalsIgnoreCase)));
  }

  /** Returns the entries with the changes applied. A null value removes its entry. */
  private static Map<String, String> merged(
      Map<String, String> entries,
      Map<String, ? extends @Nullable String> changes,
      BiPredicate<String, String> sameName) {
    Map<String, String> merged = new LinkedHashMap<>(entries);
    changes.keySet().forEach(name -> merged.keySet().removeIf(old -> sameName.test(old, name)));
    changes.forEach((name, value) -> ifGiven(value, given -> merged.put(name, given)));
    return merged;
  }

  private static <T> void ifGiven(@Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
    }
  }
}
