package dev.penstock.pipe.internal.jobs;

import dev.penstock.pipe.internal.pipes.JobStore;
import dev.penstock.schemas.pipe.JobEntry;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The latest notice of each recent job. An instance reads a notice a moment before the job store
 * has committed it, and this class covers that gap. Thread-safe.
 */
final class RecentJobs {
  private static final long MOST_BYTES = 8 << 20;
  private static final int BYTES_PER_JOB = 300;

  private record Received(JobEntry entry, long at) {}

  private final long keepMillis;

  /** The notices by job id, oldest first. */
  private final Map<String, Received> jobs = new LinkedHashMap<>();

  private long bytes;

  RecentJobs(long keepMillis) {
    this.keepMillis = keepMillis;
  }

  synchronized void note(String id, JobEntry notice, long now) {
    forget(now);
    Received known = jobs.get(id);
    if (known == null || JobStore.supersedes(notice, known.entry())) {
      bytes += weight(notice) - (known == null ? 0 : weight(known.entry()));
      jobs.remove(id);
      jobs.put(id, new Received(notice, now));
    }
  }

  synchronized Optional<JobEntry> find(String id, long now) {
    forget(now);
    return Optional.ofNullable(jobs.get(id)).map(Received::entry);
  }

  private void forget(long now) {
    for (Iterator<Received> oldest = jobs.values().iterator(); oldest.hasNext(); ) {
      Received received = oldest.next();
      if (bytes <= MOST_BYTES && now - received.at() < keepMillis) {
        return;
      }
      bytes -= weight(received.entry());
      oldest.remove();
    }
  }

  private static long weight(JobEntry entry) {
    return BYTES_PER_JOB + (entry.getResult() == null ? 0L : entry.getResult().remaining());
  }
}
