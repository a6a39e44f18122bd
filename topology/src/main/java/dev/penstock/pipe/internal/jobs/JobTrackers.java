package dev.penstock.pipe.internal.jobs;

import dev.penstock.pipe.internal.graph.Graph;
import dev.penstock.pipe.internal.query.ClusterAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The job tracker of each pipeline that has an inlet. */
public final class JobTrackers {
  private final Map<String, JobTracker> trackers = new HashMap<>();

  public JobTrackers(List<Graph> graphs, ClusterAccess cluster) {
    for (Graph graph : graphs) {
      graph.inlet().ifPresent(set -> trackers.put(graph.name(), new JobTracker(set, cluster)));
    }
  }

  public JobTracker of(String pipeline) {
    JobTracker tracker = trackers.get(pipeline);
    if (tracker == null) {
      throw new IllegalArgumentException("There is no pipeline '" + pipeline + "' that takes jobs");
    }
    return tracker;
  }
}
