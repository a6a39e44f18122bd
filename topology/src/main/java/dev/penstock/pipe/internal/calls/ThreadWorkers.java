package dev.penstock.pipe.internal.calls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.pipe.HostClock;
import dev.penstock.pipe.internal.clock.StepFilter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The real threads, which all the pipes of a host share. Each pipe's {@link ConcurrencyLimiter}
 * bounds how many of them it uses.
 */
public final class ThreadWorkers implements Workers, AutoCloseable {
  private final ExecutorService blocking = forBlockingTasks("io");
  private final ExecutorService cpu = growing("compute");
  private final ExecutorService starters =
      Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), daemons("async"));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, daemons("timeouts"), new ThreadPoolExecutor.DiscardPolicy());
  private final CpuLoad cpuLoad = CpuLoad.ofThisProcess();

  public ThreadWorkers() {
    timer.setRemoveOnCancelPolicy(true);
  }

  public static ThreadFactory daemons(String role) {
    AtomicInteger count = new AtomicInteger();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return task -> {
      Thread thread = new Thread(task, "penstock-" + role + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      thread.setContextClassLoader(loader);
      return thread;
    };
  }

  /** Returns an executor in which no task ever waits for another's thread. */
  static ExecutorService forBlockingTasks(String role) {
    return virtualThreads().orElseGet(() -> growing(role));
  }

  @Override
  public Executor executor(Threads need) {
    return switch (need) {
      case NONE -> starters;
      case BLOCKING -> blocking;
      case CPU -> cpu;
    };
  }

  @Override
  public Runnable after(long millis, Runnable action) {
    Future<?> scheduled = timer.schedule(action, millis, MILLISECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public long now() {
    return HostClock.millis();
  }

  @Override
  public boolean isShortOfCpu() {
    return cpuLoad.isHigh();
  }

  @Override
  public long clockLead() {
    return StepFilter.SYSTEM.leadMillis();
  }

  @Override
  public int clockSetbacks() {
    return StepFilter.SYSTEM.setbacks();
  }

  @Override
  public void close() {
    List.of(blocking, cpu, starters, timer).forEach(ExecutorService::shutdownNow);
  }

  private static ExecutorService growing(String role) {
    return Executors.newCachedThreadPool(daemons(role));
  }

  private static Optional<ExecutorService> virtualThreads() {
    try {
      return Optional.of(
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    } catch (ReflectiveOperationException beforeJava21) {
      return Optional.empty();
    }
  }
}
