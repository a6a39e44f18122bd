package dev.penstock.pipe;

import dev.penstock.pipe.internal.cluster.TopicPlan;
import java.util.List;
import java.util.Map;

/**
 * What pipelines need of a cluster. Every group and transactional id starts with the namespace and
 * a dot, as does every topic in {@code topics}.
 *
 * <pre>{@code
 * KafkaPlan plan = KafkaPlan.of(options, List.of(pipeline));
 * plan.topics().forEach(topic -> System.out.println(topic.name() + " " + topic.settings()));
 * }</pre>
 *
 * @param existingReads your own topics that are read
 * @param existingWrites your own topics that are written
 * @param readPatterns the regular expressions of {@link Topic#matching}, whose topics are read too
 */
public record KafkaPlan(
    List<PlannedTopic> topics,
    List<String> existingReads,
    List<String> existingWrites,
    List<String> readPatterns) {
  /** Describes pipelines that read no pattern of topics. */
  public KafkaPlan(
      List<PlannedTopic> topics, List<String> existingReads, List<String> existingWrites) {
    this(topics, existingReads, existingWrites, List.of());
  }

  /** Returns the plan without contacting Kafka. */
  public static KafkaPlan of(HostOptions options, List<Pipeline> pipelines) {
    return TopicPlan.offline(options.settings(), Pipeline.graphsOf(pipelines));
  }

  /**
   * A topic that is created if it is missing.
   *
   * @param partitions 0 for as many as the existing topic that its set reads
   */
  public record PlannedTopic(String name, int partitions, Map<String, String> settings) {}
}
