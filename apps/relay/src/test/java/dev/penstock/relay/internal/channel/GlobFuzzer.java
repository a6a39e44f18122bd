package dev.penstock.relay.internal.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Takes a pattern and a name, with a space between them. A name that matches starts with the
 * pattern's prefix, and every name matches its own escaped form.
 */
public final class GlobFuzzer {
  private GlobFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String[] parts = new String(input, ISO_8859_1).split(" ", 2);
    String name = parts[parts.length - 1];
    ChannelName channel = ChannelName.of(name.getBytes(ISO_8859_1));
    Glob glob = Glob.of(parts[0].getBytes(ISO_8859_1));
    if (glob.matches(channel)) {
      assertThat(name).startsWith(new String(glob.prefix(), ISO_8859_1));
    }
    String escaped = name.replaceAll("[*?\\[\\\\]", "\\\\$0");
    assertThat(Glob.of(escaped.getBytes(ISO_8859_1)).matches(channel)).isTrue();
  }
}
