package dev.penstock.reports.internal.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes blocking HTTP requests. It uses {@link HttpURLConnection} because the JDK's newer client
 * cannot time out a response body that has stalled.
 */
final class BlockingHttp {
  private static final int READ_TIMEOUT_MILLIS = 30_000;
  private static final int MAX_REDIRECTS = 5;
  private static final int LONGEST_PAUSE_SECONDS = 60;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern UNESCAPED = Pattern.compile("[^!-~]+");

  private BlockingHttp() {}

  /** The server answered with a status other than 200. */
  static final class StatusException extends IOException {
    private final int status;
    private final Duration retryAfter;

    StatusException(int status, @Nullable String retryAfter) {
      super("the server answered HTTP " + status);
      Integer seconds = retryAfter == null ? null : Ints.tryParse(retryAfter);
      this.status = status;
      this.retryAfter =
          Duration.ofSeconds(
              seconds == null ? 0 : Ints.constrainToRange(seconds, 0, LONGEST_PAUSE_SECONDS));
    }

    boolean isTemporary() {
      return status >= 500 || status == 408 || status == 429;
    }

    Duration retryAfter() {
      return retryAfter;
    }
  }

  /**
   * Parses a URL. Spaces and Chinese characters may be unescaped, as a browser displays them.
   *
   * @throws IllegalArgumentException if it is not an http or https URL, or has a user name or
   *     password
   */
  static URI address(String url) {
    URI address = escaped(url);
    if (!String.valueOf(address.getScheme()).matches("(?i)https?") || address.getHost() == null) {
      throw new IllegalArgumentException("it is not an http or https URL");
    }
    if (address.getUserInfo() != null) {
      throw new IllegalArgumentException("a URL cannot hold a user name or a password");
    }
    return address;
  }

  static InputStream get(String url) throws IOException {
    URI next = address(url);
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection request = open(next);
      if (!REDIRECTS.contains(request.getResponseCode())
          || request.getHeaderField("Location") == null) {
        return body(request);
      }
      next = address(next.resolve(escaped(request.getHeaderField("Location"))).toString());
      request.disconnect();
    }
    throw new IOException("it redirects more than " + MAX_REDIRECTS + " times");
  }

  static InputStream post(String url, String form) throws IOException {
    HttpURLConnection request = open(address(url));
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
    try (OutputStream out = request.getOutputStream()) {
      out.write(form.getBytes(UTF_8));
    }
    return body(request);
  }

  /** Describes why a request failed, for the user. */
  static String reason(Throwable failure) {
    return failure instanceof UnknownHostException
        ? "there is no host named " + failure.getMessage()
        : String.valueOf(failure.getMessage());
  }

  private static URI escaped(String url) {
    try {
      return new URI(
          UNESCAPED
              .matcher(url.strip())
              .replaceAll(found -> UrlEscapers.urlFragmentEscaper().escape(found.group())));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException("it is not a valid URL: " + e.getReason(), e);
    }
  }

  private static HttpURLConnection open(URI url) throws IOException {
    HttpURLConnection request = (HttpURLConnection) url.toURL().openConnection();
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(READ_TIMEOUT_MILLIS);
    request.setReadTimeout(READ_TIMEOUT_MILLIS);
    request.setRequestProperty("User-Agent", "Penstock");
    request.setRequestProperty("Accept", "*/*");
    return request;
  }

  private static InputStream body(HttpURLConnection request) throws IOException {
    if (request.getResponseCode() == HttpURLConnection.HTTP_OK) {
      return request.getInputStream();
    }
    var refusal =
        new StatusException(request.getResponseCode(), request.getHeaderField("Retry-After"));
    request.disconnect();
    throw refusal;
  }
}
