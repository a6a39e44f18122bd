package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testing.Ports;
import dev.penstock.testing.Ran;
import dev.penstock.testing.SharedBroker;
import dev.penstock.testing.TestNodes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamespacesIT {
  @TempDir Path folder;

  @Test
  void twoNamespacesShareAClusterAndResettingOneLeavesTheOther() {
    String name = SharedBroker.newNamespace();
    Map<String, String> mine =
        TestNodes.settings(folder.resolve("a"), "apps=shop", "namespace=" + name);
    Map<String, String> theirs =
        TestNodes.settings(folder.resolve("b"), "apps=shop", "namespace=" + name + "2");
    try (Node other = Node.start(theirs)) {
      try (Node node = Node.start(mine)) {
        assertThat(add(node, 5)).isEqualTo(5);
        assertThat(add(other, 1)).isEqualTo(1);
      }
      String listed = reset(name, "", "--dry-run").out();
      assertThat(listed).contains("topic " + name + ".manifest", "group " + name + ".shop.ledger");
      assertThat(listed).doesNotContain(name + "2");
      assertThat(reset(name, "yes\n").err()).contains("Nothing was deleted");
      assertThat(reset(name, "", "--dry-run").out()).isEqualTo(listed);

      Ran deleted = reset(name, name + "\n");
      assertThat(deleted.status()).as(deleted.err()).isZero();
      try (Node afresh = Node.start(mine)) {
        assertThat(add(afresh, 2)).isEqualTo(2);
        assertThat(add(other, 1)).isEqualTo(2);
      }
    }
  }

  @Test
  void aNodeThatDisagreesWithItsNamespaceOrClusterRefusesToStart() {
    Map<String, String> settings = TestNodes.settings(folder, "apps=shop", "sets=none");
    assertRefused(settings, "replication", "3", "broker");
    Node.start(settings).close();
    assertRefused(settings, "partitions", "3", "partitions");
    assertRefused(settings, "schema-registry", "http://127.0.0.1:" + Ports.free(), "encoding");
    assertRefused(settings, "sets", "nope", "shop.ledger");
  }

  private static void assertRefused(
      Map<String, String> settings, String name, String value, String reason) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(name, value);
    assertThatThrownBy(() -> Node.start(changed).close())
        .isInstanceOf(Failure.class)
        .hasMessageContaining(reason);
  }

  private static long add(Node node, long amount) {
    Shop.Order order = new Shop.Order("ann", amount);
    return node.client().send("POST", Shop.JOBS + "?wait=1m", order).path("result").asLong();
  }

  private static Ran reset(String namespace, String typed, String... flag) {
    InputStream keyboard = System.in;
    System.setIn(new ByteArrayInputStream(typed.getBytes(StandardCharsets.UTF_8)));
    try {
      return Ran.penstock(
          "kafka",
          "reset",
          "--bootstrap-servers=" + SharedBroker.bootstrapServers(),
          "--namespace=" + namespace,
          flag.length == 0 ? "--kafka-wait=1m" : flag[0]);
    } finally {
      System.setIn(keyboard);
    }
  }
}
