package dev.penstock.pipe.internal.streams;

/** How far one partition of a set's input has been read. Written by its stream thread. */
final class InputProgress {
  volatile boolean paused;

  /**
   * The partition's end offset, which the timer thread gets from the admin client. The consumer
   * does not learn the end of a partition while it is paused.
   */
  volatile long knownEnd;

  private volatile long position = Long.MAX_VALUE;
  private volatile long lag;

  private long lastSeen;
  private long markTime;
  private long markEnd = Long.MAX_VALUE;
  private long caughtUp;

  long lag() {
    return Math.max(0, Math.max(lag, knownEnd - position));
  }

  /**
   * Notes the position and the lag between two polls, and returns a time before which all input has
   * been read. The lag comes from an earlier fetch, so it proves something only about the time of
   * the previous reading.
   */
  long observe(long now, long newPosition, long newLag) {
    position = newPosition;
    lag = newLag;
    if (newLag <= 0) {
      caughtUp = lastSeen;
      markEnd = Long.MAX_VALUE;
    } else if (markEnd == Long.MAX_VALUE || newPosition >= markEnd) {
      caughtUp = markEnd == Long.MAX_VALUE ? caughtUp : markTime;
      markTime = lastSeen;
      markEnd = newPosition + newLag;
    }
    lastSeen = now;
    return caughtUp;
  }
}
