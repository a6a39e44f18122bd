package dev.penstock.pipe.internal.jobs;

import dev.penstock.pipe.internal.pipes.JobStore;
import dev.penstock.schemas.pipe.JobEntry;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The latest news of jobs, which reaches an instance a moment before it reaches the ledger.
 * Thread-safe.
 */
final class RecentJobs {
  private static final long MOST_BYTES = 8 << 20;
  private static final int BYTES_PER_JOB = 300;

  private record Heard(JobEntry entry, long at) {}

  private final long keepMillis;

  /** Oldest first. */
  private final Map<String, Heard> jobs = new LinkedHashMap<>();

  private long bytes;

  RecentJobs(long keepMillis) {
    this.keepMillis = keepMillis;
  }

  synchronized void note(String id, JobEntry notice, long now) {
    forget(now);
    Heard known = jobs.get(id);
    if (known == null || JobStore.supersedes(notice, known.entry())) {
      bytes += weight(notice) - (known == null ? 0 : weight(known.entry()));
      jobs.remove(id);
      jobs.put(id, new Heard(notice, now));
    }
  }

  synchronized Optional<JobEntry> find(String id, long now) {
    forget(now);
    return Optional.ofNullable(jobs.get(id)).map(Heard::entry);
  }

  private void forget(long now) {
    for (Iterator<Heard> oldest = jobs.values().iterator(); oldest.hasNext(); ) {
      Heard heard = oldest.next();
      if (bytes <= MOST_BYTES && now - heard.at() < keepMillis) {
        return;
      }
      bytes -= weight(heard.entry());
      oldest.remove();
    }
  }

  private static long weight(JobEntry entry) {
    return BYTES_PER_JOB + (entry.getResult() == null ? 0L : entry.getResult().remaining());
  }
}
