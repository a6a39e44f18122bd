package dev.penstock.news.internal.http;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Looks hosts up and withholds the addresses that may not be used. Callers connect to the very
 * addresses that it returns, so a name that answers differently a second time gains nothing.
 */
final class GuardedResolver implements AutoCloseable {
  private static final int LOOKUPS_AT_ONCE = 128;

  private final Predicate<InetAddress> allowed;
  // The system's resolver blocks. The queue is as long as the requests in flight at most.
  private final ThreadPoolExecutor lookups =
      new ThreadPoolExecutor(
          LOOKUPS_AT_ONCE,
          LOOKUPS_AT_ONCE,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("news-dns-%d").setDaemon(true).build());

  GuardedResolver(Predicate<InetAddress> allowed) {
    this.allowed = allowed;
    lookups.allowCoreThreadTimeOut(true);
  }

  /** Returns the usable addresses, none for an unknown host; fails if all of them are refused. */
  CompletableFuture<List<InetAddress>> resolve(String host) {
    CompletableFuture<List<InetAddress>> found =
        InetAddresses.isInetAddress(host)
            ? CompletableFuture.completedFuture(List.of(InetAddresses.forString(host)))
            : CompletableFuture.supplyAsync(() -> lookUp(host), lookups);
    return found.thenApply(addresses -> screen(host, addresses));
  }

  private static List<InetAddress> lookUp(String host) {
    try {
      return List.of(InetAddress.getAllByName(host));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  private List<InetAddress> screen(String host, List<InetAddress> addresses) {
    List<InetAddress> usable = addresses.stream().filter(allowed).toList();
    if (usable.isEmpty() && !addresses.isEmpty()) {
      throw new Fault(
          Fault.Kind.REFUSED,
          "Refused: " + host + " is a private address; --allow-private-hosts permits those");
    }
    return usable;
  }

  @Override
  public void close() {
    lookups.shutdownNow();
  }
}
