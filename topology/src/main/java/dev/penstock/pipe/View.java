package dev.penstock.pipe;

import dev.penstock.pipe.internal.graph.Names;
import java.nio.file.Path;
import org.apache.kafka.common.serialization.Serde;

/**
 * Keeps a {@link LocalView} of a store's committed data on the instance that owns each partition,
 * and lets any instance query all of them.
 *
 * <pre>{@code
 * View<Long, String, Long> TOTAL = View.of("total", TOTALS, Serdes.String(), Serdes.Long(), (partition, folder) -> new Total());
 * pipeline.view(TOTAL);
 *
 * long sum = host.ask(TOTAL, "eu-").join().stream().mapToLong(part -> part).sum();
 * }</pre>
 *
 * <p>A view is filled from the set's changelog, off the stream thread. So it follows its partition
 * to another instance, and is built again if it is lost.
 *
 * @param <T> the store's values
 * @param <Q> a query
 * @param <A> one partition's answer
 */
public record View<T, Q, A>(
    String name,
    Store<T> store,
    Serde<Q> querySerde,
    Serde<A> answerSerde,
    Opener<T, Q, A> opener) {
  public View {
    Names.check("view", name);
  }

  public static <T, Q, A> View<T, Q, A> of(
      String name,
      Store<T> store,
      Serde<Q> querySerde,
      Serde<A> answerSerde,
      Opener<T, Q, A> opener) {
    return new View<>(name, store, querySerde, answerSerde, opener);
  }

  /** Opens the view of a partition that this instance has gained. */
  @FunctionalInterface
  public interface Opener<T, Q, A> {
    /**
     * Returns the view.
     *
     * @param folder is this view's alone, and holds what it left there the last time
     */
    LocalView<T, Q, A> open(int partition, Path folder) throws Exception;
  }
}
