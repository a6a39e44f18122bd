package dev.penstock.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.testing.TestCertificate;
import dev.penstock.testing.TestNodes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
  @Test
  void nodesServeAndForwardOverTlsWithTheirAdminToken(@TempDir Path folder) {
    TestCertificate certificate = TestCertificate.forLoopback(folder);
    Map<String, String> settings =
        TestNodes.settings(
            folder.resolve("a"),
            "apps=shop",
            "admin-token=shared",
            "tls-cert=" + certificate.chain(),
            "tls-key=" + certificate.key(),
            "tls-ca=" + certificate.chain());
    try (Node worker = Node.start(settings)) {
      assertThat(worker.url()).hasScheme("https");
      assertThatThrownBy(() -> ApiClient.of(worker.url()).get("/health/live"))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("--tls-ca");
      worker.client().send("POST", Shop.JOBS + "?wait=1m", new Shop.Order("ann", 5));

      settings.putAll(Map.of("data", folder + "/b", "sets", "none", "http-port", "0"));
      try (Node front = Node.start(settings)) {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptionsInstanceOf(Problem.class)
            .until(
                () -> front.client().get("/api/stores/shop.totals/ann").get("value").asInt() == 5);
      }
    }
  }
}
