package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.KeyedPipe;
import dev.penstock.pipe.PipeResource;
import dev.penstock.pipe.RecordInfo;
import dev.penstock.pipe.Store;
import dev.penstock.pipe.Target;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.jspecify.annotations.Nullable;

/** What one stage does. */
public interface Operation {
  /** Returns the name by which descriptions and heartbeats know this kind of pipe. */
  String kind();

  /** Returns the exchanges and topics that the stage writes. */
  default List<Target<?>> targets() {
    return List.of();
  }

  /** The first stage of a set. */
  record Source(Input input) implements Operation {
    @Override
    public String kind() {
      if (input instanceof Input.Inlet) {
        return "inlet";
      }
      return input instanceof Input.FromTopic ? "topic" : "exchange";
    }
  }

  /** One value for one. */
  record MapValue<V>(BiFunction<? super V, RecordInfo, ?> function) implements Operation {
    @Override
    public String kind() {
      return "map";
    }
  }

  /** A few values for one. */
  record FlatMap<V>(Function<? super V, ? extends List<?>> function) implements Operation {
    @Override
    public String kind() {
      return "flat-map";
    }
  }

  /** The value, or none. */
  record Filter<V>(Predicate<? super V> keep) implements Operation {
    @Override
    public String kind() {
      return "filter";
    }
  }

  /** A fork, followed by two {@link Arm}s: the matching values' first. */
  record Branch<V>(Predicate<? super V> test) implements Operation {
    @Override
    public String kind() {
      return "branch";
    }
  }

  /** One way out of a branch. */
  record Arm() implements Operation {
    @Override
    public String kind() {
      return "arm";
    }
  }

  /** A new key. */
  record Rekey<V>(Function<V, byte[]> key) implements Operation {
    @Override
    public String kind() {
      return "key-by";
    }
  }

  /** State and timers. */
  record Keyed<V, R>(KeyedPipe<V, R> pipe, List<PipeResource> uses) implements Operation {
    @Override
    public String kind() {
      return "keyed";
    }

    @Override
    public List<Target<?>> targets() {
      return uses.stream()
          .filter(Target.class::isInstance)
          .<Target<?>>map(use -> (Target<?>) use)
          .toList();
    }

    public List<Store<?>> stores() {
      return uses.stream()
          .filter(Store.class::isInstance)
          .<Store<?>>map(use -> (Store<?>) use)
          .toList();
    }
  }

  /** Many parts for one value. */
  record Split<V>(Serde<V> serde, Function<? super V, ? extends Stream<?>> parts)
      implements Operation {
    @Override
    public String kind() {
      return "split";
    }
  }

  /** One result for many values. */
  record Merging<V, R>(Serde<V> serde, MergeRules<V, R> rules) implements Operation {
    @Override
    public String kind() {
      return "merge";
    }

    /** Returns the serde of a running result, or null if the values are collected. */
    @SuppressWarnings("unchecked") // A fold with no serde of its own is a reduction: R is V.
    public @Nullable Serde<R> resultSerde() {
      if (rules.combiner() instanceof MergeRules.Fold<V, R> fold) {
        return fold.serde() == null ? (Serde<R>) serde : fold.serde();
      }
      return null;
    }
  }

  /** A write to an exchange or a topic. */
  record Send<V>(Target<V> target) implements Operation {
    @Override
    public String kind() {
      return "send";
    }

    @Override
    public List<Target<?>> targets() {
      return List.of(target);
    }
  }

  /** A stretch of the Streams DSL that ends in an exchange. */
  record ViaStream<V, R>(
      BiFunction<KStream<String, V>, StreamsBuilder, KStream<String, R>> stream, Exchange<R> back)
      implements Operation {
    @Override
    public String kind() {
      return "stream";
    }

    @Override
    public List<Target<?>> targets() {
      return List.of(back);
    }
  }

  /** The end of a job. */
  record Outlet<V>(Serde<V> serde) implements Operation {
    @Override
    public String kind() {
      return "outlet";
    }
  }
}
