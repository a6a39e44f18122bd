package dev.penstock.news.internal.http;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The room that all downloads in flight share. A body that does not fit in memory goes to disk
 * instead of waiting, so downloads never hold each other up. Thread-safe.
 */
public final class DownloadBudget {
  private final Quota memory;
  private final Quota disk;
  private final Path folder;

  public DownloadBudget(long memoryBytes, long diskBytes, Path folder) {
    memory = new Quota(memoryBytes);
    disk = new Quota(diskBytes);
    this.folder = folder;
  }

  public long memoryInUse() {
    return memory.used.get();
  }

  public long diskInUse() {
    return disk.used.get();
  }

  Quota memory() {
    return memory;
  }

  Quota disk() {
    return disk;
  }

  Path folder() {
    return folder;
  }

  static final class Quota {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    private Quota(long limit) {
      this.limit = limit;
    }

    boolean reserve(long bytes) {
      return used.getAndUpdate(now -> now + bytes > limit ? now : now + bytes) + bytes <= limit;
    }

    void release(long bytes) {
      used.addAndGet(-bytes);
    }
  }
}
