package dev.penstock.pipe.internal.host;

import dev.penstock.pipe.PipeHost;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.internal.graph.Graph;
import java.util.List;

/** Starts pipelines on a cluster. */
public final class KafkaHost {
  private KafkaHost() {}

  public static PipeHost start(HostSettings settings, List<Graph> graphs) {
    throw new PipelineException("The runtime is not written yet");
  }
}
