package dev.penstock.news.internal.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.schemas.news.Access;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FeedSettings;
import dev.penstock.schemas.news.Validators;
import java.time.Instant;
import java.util.Map;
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
    if (settings.getBasic() != null || settings.getHeaders() != null) {
      bindAccess(feed, settings.getUrl());
    }
    set(feed, settings);
  }

  static void change(Feed feed, FeedSettings settings) {
    ifGiven(settings.getUrl(), feed::setUrl);
    if (settings.getUrl() != null || settings.getHeaders() != null) {
      bindAccess(feed, feed.getUrl());
    }
    set(feed, settings);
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
  }

  private static <T> void ifGiven(@Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
    }
  }
}
