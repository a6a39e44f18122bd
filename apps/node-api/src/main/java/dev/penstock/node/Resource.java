package dev.penstock.node;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that an application needs while it runs, such as a client, a thread pool or a listener.
 * The application says how to open and close it, and the node does both at the right time.
 *
 * <pre>{@code
 * private final Resource<ExecutorService> pool =
 *     Resource.beforePipes(
 *         "the thread pool", setup -> Executors.newFixedThreadPool(4), ExecutorService::shutdown);
 *
 * public List<Resource<?>> resources() {
 *   return List.of(pool);
 * }
 * }</pre>
 *
 * <p>Keep a resource in a final instance field, and list it in {@link Application#resources}. The
 * node closes what it has opened in reverse order, also when the start fails. {@code penstock kafka
 * plan} opens nothing. This class is thread-safe.
 *
 * @param <T> the type of the open value
 */
public final class Resource<T> implements Supplier<T> {
  /** Makes a resource's value. If it throws, it must close whatever it has already opened. */
  public interface Opener<C extends Setup, T> {
    T open(C context) throws Exception;
  }

  /** Releases a resource's value. If it throws, the node logs a warning and goes on stopping. */
  public interface Closer<T> {
    void close(T value) throws Exception;
  }

  private final String name;
  private final boolean needsPipes;
  private final Opener<Setup, T> opener;
  private final Closer<T> closer;
  private volatile @Nullable T value;

  private Resource(String name, boolean needsPipes, Opener<Setup, T> opener, Closer<T> closer) {
    this.name = name;
    this.needsPipes = needsPipes;
    this.opener = opener;
    this.closer = closer;
  }

  /**
   * Declares something that pipes use. The node opens it before any pipe starts, and closes it
   * after all pipes have drained and stopped. A call that was interrupted may not have returned by
   * then, but its outcome is ignored.
   *
   * @param name what messages call it, such as {@code "the carrier's client"}
   */
  public static <T> Resource<T> beforePipes(
      String name, Opener<Setup, T> opener, Closer<T> closer) {
    return new Resource<>(name, false, opener, closer);
  }

  /**
   * Declares something that uses the pipes, such as a listener that sends records to them. The node
   * opens it just before {@link Application#start}, and closes it before the pipes drain, so a call
   * must not use it.
   *
   * @param name what messages call it, such as {@code "the Redis port"}
   */
  public static <T> Resource<T> afterPipes(
      String name, Opener<NodeContext, T> opener, Closer<T> closer) {
    return new Resource<>(name, true, node -> opener.open((NodeContext) node), closer);
  }

  /**
   * Returns the open value. Call this inside a pipe's function, and not while you build the
   * pipeline, because nothing is open then.
   *
   * @throws IllegalStateException if the resource is not open
   */
  @Override
  public T get() {
    T open = value;
    if (open == null) {
      throw new IllegalStateException(
          "Cannot use %s, which is not open. List it in resources(), and use it only while the node runs."
              .formatted(name));
    }
    return open;
  }

  /** Says whether the resource was declared with {@link #afterPipes}. */
  public boolean needsPipes() {
    return needsPipes;
  }

  /**
   * Opens the resource, and returns what closes it. The node calls this method; an application does
   * not.
   *
   * @param setup must be a {@link NodeContext} if the resource {@link #needsPipes}
   * @throws Failure if the resource is already open, or its opener throws a checked exception
   */
  public synchronized AutoCloseable open(Setup setup) {
    if (value != null) {
      throw new Failure(
          "Cannot open " + name + " twice. List it once, and do not keep it in a static field.");
    }
    try {
      T opened = opener.open(setup);
      value = opened;
      return () -> {
        value = null;
        closer.close(opened);
      };
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new Failure("Cannot open " + name + ": " + e, e);
    }
  }

  /** Returns the resource's name. */
  @Override
  public String toString() {
    return name;
  }
}
