package dev.penstock.pipe.internal.calls;

import java.time.Instant;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Workers for tests. They run tasks only when asked, and their clock moves only when asked. */
public final class ManualWorkers implements Workers {
  private record Alarm(long at, long order, Runnable action) {}

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Queue<Alarm> alarms =
      new PriorityBlockingQueue<>(
          16, Comparator.comparingLong(Alarm::at).thenComparingLong(Alarm::order));
  private final AtomicLong alarmsSet = new AtomicLong();
  private volatile long now;
  private volatile boolean shortOfCpu;

  /** The sum of the clock's jumps. Alarms go by the time without them. */
  private volatile long jumped;

  public ManualWorkers(Instant start) {
    this.now = start.toEpochMilli();
  }

  @Override
  public Executor executor(Threads need) {
    return tasks::add;
  }

  @Override
  public Runnable after(long millis, Runnable action) {
    Alarm alarm = new Alarm(now - jumped + millis, alarmsSet.getAndIncrement(), action);
    alarms.add(alarm);
    return () -> alarms.remove(alarm);
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public boolean isShortOfCpu() {
    return shortOfCpu;
  }

  public void setShortOfCpu(boolean shortOfCpu) {
    this.shortOfCpu = shortOfCpu;
  }

  public void moveTo(long time) {
    now = time;
  }

  public synchronized void jump(long millis) {
    now += millis;
    jumped += millis;
  }

  @Override
  public long clockLead() {
    return Math.max(0, jumped);
  }

  public long nextAlarm() {
    Alarm first = alarms.peek();
    return first == null ? Long.MAX_VALUE : first.at() + jumped;
  }

  /** Returns whether there was anything to run. */
  public boolean runDue() {
    boolean ran = false;
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
      ran = true;
    }
    while (nextAlarm() <= now) {
      alarms.remove().action().run();
      ran = true;
    }
    return ran;
  }
}
