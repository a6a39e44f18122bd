package dev.penstock.news.internal.http;

import java.net.InetAddress;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link WebClient}.
 *
 * @param allowed decides whether the client may connect to an address
 * @param deadline the time allowed for one download, from the name lookup to the last byte
 */
public record ClientSettings(
    String userAgent, Predicate<InetAddress> allowed, Duration deadline, @Nullable Proxy proxy) {
  public static final Predicate<InetAddress> PUBLIC_ADDRESSES = PublicAddresses::contains;
  public static final Predicate<InetAddress> ANY_ADDRESS = address -> true;
}
