package dev.penstock.news.internal.lists;

import com.google.common.net.InternetDomainName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Completes the address of a feed as people type it. */
public final class TypedUrls {
  private static final Pattern FEED_SCHEME =
      Pattern.compile("(?i)^feed:(?:(?://)?(?=https?:)|(//))");

  private TypedUrls() {}

  /** Rewrites {@code feed:} URLs, and gives {@code https} to an address typed without a scheme. */
  public static String withScheme(String url) {
    Matcher feed = FEED_SCHEME.matcher(url);
    if (feed.find()) {
      return feed.replaceFirst(feed.group(1) == null ? "" : "http://");
    }
    int slash = url.indexOf('/');
    String host = slash < 0 ? url : url.substring(0, slash);
    boolean site =
        InternetDomainName.isValid(host) && InternetDomainName.from(host).isUnderPublicSuffix();
    return site ? "https://" + url : url;
  }
}
