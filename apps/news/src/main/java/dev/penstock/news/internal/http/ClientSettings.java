package dev.penstock.news.internal.http;

import java.net.InetAddress;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How requests are made.
 *
 * @param allowed the addresses that may be connected to
 * @param deadline for one whole exchange, from the name lookup to the last byte
 */
public record ClientSettings(
    String userAgent, Predicate<InetAddress> allowed, Duration deadline, @Nullable Proxy proxy) {
  public static final Predicate<InetAddress> PUBLIC_ADDRESSES = PublicAddresses::contains;
  public static final Predicate<InetAddress> ANY_ADDRESS = address -> true;
}
