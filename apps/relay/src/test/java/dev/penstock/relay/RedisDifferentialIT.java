package dev.penstock.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Ports;
import dev.penstock.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends the same commands to {@code redis-server} and to the relay, and compares the bytes. */
class RedisDifferentialIT {
  private static final String MARK = "end-of-replies";
  private static final int PORT = Ports.free();
  private static ChildProcess server;

  private final String prefix = TestRelay.newName();

  @BeforeAll
  static void startRedis(@TempDir Path folder) {
    String program = Programs.require("redis-server");
    server =
        ChildProcess.start(
            new ProcessBuilder(program, "--bind", "127.0.0.1", "--port", "" + PORT, "--save", "")
                .directory(folder.toFile()));
    server.awaitOutput("Ready to accept");
  }

  @AfterAll
  static void stopRedis() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void subscribersAndPublishersGetTheSameReplies(int seed) {
    Random random = new Random(seed);
    try (Pair one = new Pair();
        Pair two = new Pair()) {
      for (int step = 0; step < 500; step++) {
        Pair client = random.nextBoolean() ? one : two;
        String[] command = pubSubCommand(random);
        client.compare(command);
        if (command[0].equals("PUBLISH")) {
          (client.equals(one) ? two : one).compare("PING");
        }
      }
      one.compare("RESET");
      two.compare("RESET");
    }
  }

  @Test
  void patternsMatchTheSameNames() {
    Random random = new Random(4);
    try (Pair subscriber = new Pair();
        Pair asker = new Pair()) {
      for (int i = 0; i < 150; i++) {
        subscriber.compare("SUBSCRIBE", prefix + word(random, "abc-^]\\*[", 3));
      }
      for (int i = 0; i < 1500; i++) {
        asker.compare("PUBSUB", "CHANNELS", prefix + word(random, "abc*?[[]]^-\\", 6));
      }
      subscriber.compare("RESET");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void historyReadsAsTheListAndTheStreamThatRedisWouldKeep(String protocol) {
    Random random = new Random(5);
    String list = prefix + "l.short";
    String stream = prefix + "s.short";
    try (Pair client = new Pair()) {
      client.compare("HELLO", protocol);
      for (int seq = 0; seq <= 5; seq++) {
        if (seq > 0) {
          String data = word(random, "a\r\n\0\u00ff", 5);
          client.relay.call("PUBLISH", list, data);
          client.redis.call("LPUSH", list, data);
          client.redis.call("LTRIM", list, "0", "2");
          client.relay.call("PUBLISH", stream, data);
          client.redis.call("XADD", stream, "MAXLEN", "3", seq + "-0", "data", data);
        }
        for (int step = 0; step < 150; step++) {
          client.compare(historyCommand(random, list, stream));
        }
      }
    }
  }

  @Test
  void transactionsAndInlineCommandsGetTheSameReplies() throws IOException {
    List<String> scripts =
        List.of(
            "MULTI\nPUBLISH ~ a\nPING\nPUBLISH ~ b\nLLEN ~0\nXREAD BLOCK 0 STREAMS ~0 0\nEXEC\nEXEC\n",
            "MULTI\nMULTI\nEXEC\nMULTI\nPING\nDISCARD\nDISCARD\n",
            "MULTI\nNOPE\nPING\nEXEC\nMULTI\nLRANGE ~0 a b\nEXEC\n",
            "\r\n  echo \"a\\x41\\n\\\"\"\r\necho 'it\\'s'\necho a\"b c\"\nQUIT\nPING\n",
            "PUBLISH ~ 1\nPUBLISH ~\nPUBLISH ~1 2\nECHO done\n",
            "PING\necho \"open\nPING\n",
            "*1\r\n+PING\r\n",
            "*1\r\n$x\r\n",
            "*x\r\n");
    for (String script : scripts) {
      try (Pair client = new Pair()) {
        for (RespClient each : List.of(client.redis, client.relay)) {
          each.write(script.replace("~", prefix));
          each.endOutput();
        }
        assertThat(client.relay.readToEnd()).as(script).isEqualTo(client.redis.readToEnd());
      }
    }
  }

  private String[] pubSubCommand(Random random) {
    String channel = prefix + pick(random, "a", "b", "ab", "\u00ff\r\n");
    String other = prefix + pick(random, "a", "b", "c");
    String pattern = prefix + pick(random, "*", "a*", "?", "[^a]", "[b-a]*");
    return pick(
        random,
        words("SUBSCRIBE", channel),
        words("subscribe", channel, other),
        words("UNSUBSCRIBE", channel, other),
        words("UNSUBSCRIBE"),
        words("PSUBSCRIBE", pattern),
        words("PUNSUBSCRIBE", pattern),
        words("PUNSUBSCRIBE"),
        words("PUBLISH", channel, word(random, "a\r\n\0\u00ff", 6)),
        words("PUBSUB", "CHANNELS", pattern),
        words("PUBSUB", "NUMSUB", channel, other),
        words("PUBSUB", pick(random, "NUMPAT", "numsub", "nope")),
        words("HELLO", pick(random, "2", "3", "3", "3", "4", "x")),
        words("HELLO", "3", pick(random, "SETNAME", "nope"), "n"),
        words("CLIENT", "SETNAME", pick(random, "n", "", "a b")),
        words("CLIENT", pick(random, "GETNAME", "SETNAME", "nope")),
        words("SELECT", pick(random, "0", "-1", "x")),
        words(pick(random, "PING", "ECHO", "RESET", "nope"), "a\r\nb"),
        words(pick(random, "PING", "RESET", "SUBSCRIBE", "PUBLISH", "PUBSUB", "CLIENT", "nope")));
  }

  private static String[] historyCommand(Random random, String list, String stream) {
    String count = pick(random, "0", "1", "2", "-1", "x");
    String after = pick(random, "0", "2", "3-0", "3-1", "9", "$", "-", "x");
    return pick(
        random,
        words("LLEN", list),
        words("LINDEX", list, "" + (random.nextInt(9) - 4)),
        words("LRANGE", list, index(random), index(random)),
        words("LRANGE", list, index(random), index(random)),
        words("XLEN", stream),
        words(pick(random, "XRANGE", "XREVRANGE"), stream, bound(random), bound(random)),
        words("XRANGE", stream, "-", bound(random), pick(random, "COUNT", "count", "nope"), count),
        words("XREVRANGE", stream, "+", bound(random), "COUNT", count),
        words("XREAD", "COUNT", count, "STREAMS", stream, stream + "0", after, "0"),
        words("XREAD", "BLOCK", pick(random, "-1", "x"), "STREAMS", stream, after),
        words("XREAD", pick(random, "STREAMS", "nope"), stream, after, "0"));
  }

  private static String index(Random random) {
    return random.nextInt(8) > 0
        ? "" + (random.nextInt(11) - 5)
        : pick(random, "x", "01", "+1", "" + Long.MAX_VALUE, "" + Long.MIN_VALUE);
  }

  private static String bound(Random random) {
    return random.nextInt(4) == 0
        ? pick(random, "-", "+", "-", "+", "x", "1-", "(", "(-", "18446744073709551615")
        : pick(random, "", "(") + random.nextInt(7) + pick(random, "", "-0", "-1");
  }

  private static String word(Random random, String alphabet, int longest) {
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(longest + 1), 0, alphabet.length())
        .forEach(index -> word.append(alphabet.charAt(index)));
    return word.toString();
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String[] words(String... words) {
    return words;
  }

  /** A connection to each server. */
  private static final class Pair implements AutoCloseable {
    final RespClient redis = new RespClient(PORT);
    final RespClient relay = TestRelay.open().redis();

    void compare(String... command) {
      assertThat(replies(relay, command))
          .as(String.join(" ", command))
          .isEqualTo(replies(redis, command));
    }

    private static List<String> replies(RespClient client, String... command) {
      client.write(RespClient.array(command) + RespClient.array("PING", MARK));
      List<String> replies =
          Stream.generate(client::read).takeWhile(reply -> !reply.contains(MARK)).toList();
      return withoutWhatRedisLeavesOpen(command, replies);
    }

    /** Removes what Redis does not promise: client ids, and the order of hash table entries. */
    private static List<String> withoutWhatRedisLeavesOpen(String[] command, List<String> replies) {
      if (command.length == 1
          ? command[0].endsWith("UNSUBSCRIBE")
          : command[1].equals("CHANNELS")) {
        return replies.stream().flatMap(String::lines).sorted().toList();
      }
      List<String> patternMessages = new ArrayList<>();
      List<String> others = new ArrayList<>();
      for (String reply : replies) {
        (reply.contains("pmessage") ? patternMessages : others)
            .add(reply.replaceFirst("(?s)version\r\n.*proto(.*id\r\n):\\d+", "$1"));
      }
      return Stream.concat(others.stream(), patternMessages.stream().sorted()).toList();
    }

    @Override
    public void close() {
      redis.close();
      relay.close();
    }
  }
}
