package dev.penstock.news.internal.websub;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Checks the {@code X-Hub-Signature} of a push. */
final class Signatures {
  private static final Pattern HEADER =
      Pattern.compile("(?i)(sha1|sha256|sha384|sha512)=((?:[0-9a-f]{2}){20,64})");

  private Signatures() {}

  static boolean isValid(@Nullable String header, String secret, byte[] body) {
    Matcher parts = HEADER.matcher(header == null ? "" : header.strip());
    if (!parts.matches()) {
      return false;
    }
    String algorithm = "Hmac" + parts.group(1).toUpperCase(Locale.ROOT);
    try {
      Mac mac = Mac.getInstance(algorithm);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), algorithm));
      return MessageDigest.isEqual(mac.doFinal(body), HexFormat.of().parseHex(parts.group(2)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + algorithm, e);
    }
  }
}
