package dev.penstock.news.internal.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.penstock.schemas.news.Document;
import dev.penstock.schemas.news.HubLink;

/** Tells whether a document says the same as the last one about itself, apart from its items. */
public final class DocumentHead {
  private DocumentHead() {}

  /**
   * Returns a hash of the document's title, ttl, hub and warning. It is never 0, which stands for
   * no document.
   */
  public static long digest(Document document) {
    HubLink hub = document.getHub();
    String head =
        String.join(
            "\0",
            Strings.nullToEmpty(document.getTitle()),
            String.valueOf(document.getTtl()),
            hub == null ? "" : hub.getHub() + " " + hub.getTopic(),
            Strings.nullToEmpty(document.getWarning()));
    return Hashing.farmHashFingerprint64().hashString(head, UTF_8).asLong() | 1;
  }
}
