package dev.penstock.examples.spring;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Is DOWN once something has stopped for good, so that the liveness probe asks for a restart. */
@Component
class FatalErrors implements HealthIndicator {
  private final Map<String, String> causes = new ConcurrentHashMap<>();

  void report(String part, String cause) {
    LoggerFactory.getLogger(FatalErrors.class).error("{} stopped for good: {}", part, cause);
    causes.put(part, cause);
  }

  @Override
  public Health health() {
    return (causes.isEmpty() ? Health.up() : Health.down()).withDetails(causes).build();
  }
}
