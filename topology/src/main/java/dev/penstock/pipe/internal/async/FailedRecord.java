package dev.penstock.pipe.internal.async;

import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.jspecify.annotations.Nullable;

/** The value of a record on its way to a step's topic of failures. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FailedRecord(String topic, byte @Nullable [] value) {
  static final String SINK_SUFFIX = "-failures";

  /**
   * Gives each step a sink for these records. It is added to the built topology, because a sink
   * that is added through the DSL takes a number, and so renames the unnamed stores after it.
   */
  public static Topology addSinks(Topology topology) {
    TopologyMap map = new TopologyMap(topology.describe());
    for (String step : map.steps()) {
      if (!map.has(step + SINK_SUFFIX)) {
        TopicNameExtractor<byte[], FailedRecord> topics = (key, failed, context) -> failed.topic();
        topology.addSink(
            step + SINK_SUFFIX,
            topics,
            new ByteArraySerializer(),
            (topic, failed) -> failed.value(),
            step);
      }
    }
    return topology;
  }
}
