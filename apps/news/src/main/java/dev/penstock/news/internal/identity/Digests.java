package dev.penstock.news.internal.identity;

import dev.penstock.schemas.news.Fingerprint;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Packs the digests of a document's items into the bytes that a poll carries, and unpacks them. */
public final class Digests {
  private Digests() {}

  public static byte[] pack(List<Fingerprint> prints) {
    ByteBuffer packed = ByteBuffer.allocate(prints.size() * Long.BYTES);
    prints.forEach(print -> packed.putLong(Fingerprints.digest(print)));
    return packed.array();
  }

  public static Set<Long> unpack(ByteBuffer packed) {
    Set<Long> digests = new HashSet<>();
    for (LongBuffer rest = packed.asLongBuffer(); rest.hasRemaining(); ) {
      digests.add(rest.get());
    }
    return digests;
  }
}
