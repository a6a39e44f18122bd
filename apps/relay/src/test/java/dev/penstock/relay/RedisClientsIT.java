package dev.penstock.relay;

import static dev.penstock.relay.TestRelay.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.Programs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XReadParams;

/** Unmodified clients log in, subscribe, publish, read history and resume. */
class RedisClientsIT {
  private final TestRelay relay = TestRelay.guarded();
  private final String name = TestRelay.newName();
  private final List<String> heard = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @EnumSource(RedisProtocol.class)
  void jedisWorks(RedisProtocol protocol) {
    HostAndPort address = new HostAndPort("127.0.0.1", relay.respPort());
    var config =
        DefaultJedisClientConfig.builder()
            .protocol(protocol)
            .password(TestRelay.ADMIN_TOKEN)
            .timeoutMillis(60_000)
            .build();
    JedisPubSub listener =
        new JedisPubSub() {
          @Override
          public void onSubscribe(String channel, int count) {
            psubscribe(name + "*");
          }

          @Override
          public void onMessage(String channel, String message) {
            heard.add(message);
          }

          @Override
          public void onPMessage(String pattern, String channel, String message) {
            heard.add(pattern);
            unsubscribe();
            punsubscribe();
          }
        };
    try (Jedis jedis = new Jedis(address, config);
        Jedis subscriber = new Jedis(address, config)) {
      var listening = CompletableFuture.runAsync(() -> subscriber.subscribe(listener, name));
      eventually().until(() -> listener.getSubscribedChannels() == 2);
      assertThat(jedis.publish(name, "one")).isEqualTo(2);
      listening.join();
      jedis.publish(name, "two");

      assertThat(heard).containsExactly("one", name + "*");
      assertThat(jedis.lrange(name, 0, -1)).containsExactly("two", "one");
      var resumed = jedis.xread(XReadParams.xReadParams(), Map.of(name, new StreamEntryID(1, 0)));
      assertThat(resumed.get(0).getValue()).map(Object::toString).containsExactly("2-0 {data=two}");
    }
  }

  @Test
  @SuppressWarnings("unchecked") // Lettuce takes the offsets as generic varargs.
  void lettuceWorks() {
    RedisURI address =
        RedisURI.Builder.redis("127.0.0.1", relay.respPort())
            .withPassword(TestRelay.ADMIN_TOKEN.toCharArray())
            .build();
    try (RedisClient client = RedisClient.create(address)) {
      var subscriber = client.connectPubSub();
      subscriber.addListener(
          new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String message) {
              heard.add(message);
            }

            @Override
            public void message(String pattern, String channel, String message) {
              heard.add(pattern);
            }
          });
      subscriber.sync().subscribe(name);
      subscriber.sync().psubscribe(name + "*");
      var commands = client.connect().sync();
      assertThat(commands.publish(name, "one")).isEqualTo(2);
      var waiting =
          client
              .connect()
              .async()
              .xread(XReadArgs.Builder.block(0), XReadArgs.StreamOffset.from(name, "1-0"));
      commands.publish(name, "two");

      assertThat(waiting.toCompletableFuture().join())
          .map(entry -> entry.getId() + entry.getBody())
          .containsExactly("2-0{data=two}");
      assertThat(commands.lrange(name, 0, -1)).containsExactly("two", "one");
      eventually()
          .untilAsserted(
              () -> assertThat(heard).containsExactly("one", name + "*", "two", name + "*"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ioredis", "redis"})
  void theClientsOfNodeJsWork(String module) {
    Path modules = Path.of(System.getProperty("penstock.root"), ".ci", "node_modules");
    assumeTrue(Files.exists(modules.resolve(module)), "Skipped: run npm install --prefix .ci");
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.require("node"),
            "src/test/resources/clients.mjs",
            module,
            "redis://:" + TestRelay.ADMIN_TOKEN + "@127.0.0.1:" + relay.respPort(),
            name);
    command.environment().put("NODE_PATH", modules.toString());
    try (ChildProcess node = ChildProcess.start(command)) {
      assertThat(node.awaitExit()).as(node.output()).isZero();
    }
    assertThat(relay.storedSeqs(name)).containsExactly(1L, 2L);
  }

  @Test
  void redisCliWorks() {
    try (ChildProcess subscriber = cli("subscribe", name).awaitOutput(name + "\n1");
        ChildProcess patterns = cli("-3", "psubscribe", name + "*").awaitOutput(name + "*\n1")) {
      assertThat(output(cli("publish", name, "one"))).containsExactly("2");
      subscriber.awaitOutput("message\n" + name + "\none");
      patterns.awaitOutput("pmessage\n" + name + "*\n" + name + "\none");
    }
    relay.publishTexts(name, List.of("two"));
    assertThat(output(cli("lrange", name, "0", "-1"))).containsExactly("two", "one");
    assertThat(output(cli("xread", "streams", name, "1-0")))
        .containsExactly(name, "2-0", "data", "two");
  }

  @Test
  void aBlockedReadEndsAtItsTimeoutOrWithTheFirstNewMessage() {
    relay.publishNumbers(name, 1, 1);
    try (RespClient redis = relay.redis()) {
      assertThat(redis.call("XREAD", "BLOCK", "50", "STREAMS", name, "$")).isEqualTo("*-1\r\n");
      redis.send("XREAD", "BLOCK", "0", "STREAMS", name + "0", name, "$", "1");
      redis.send("PING");
      relay.publishNumbers(name + "1", 1, 1);
      relay.publishNumbers(name, 2, 2);
      assertThat(redis.read()).contains("2-0").doesNotContain("1-0");
      assertThat(redis.read()).isEqualTo("+PONG\r\n");
    }
  }

  private ChildProcess cli(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(Programs.require("redis-cli"), "-p", "" + relay.respPort()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("REDISCLI_AUTH", TestRelay.ADMIN_TOKEN);
    return ChildProcess.start(builder);
  }

  private static List<String> output(ChildProcess process) {
    assertThat(process.awaitExit()).isZero();
    return process.output().lines().toList();
  }
}
