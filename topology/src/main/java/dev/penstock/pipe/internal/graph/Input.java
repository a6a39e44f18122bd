package dev.penstock.pipe.internal.graph;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Topic;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;

/** Where a set's records come from. */
public sealed interface Input {
  Serde<?> serde();

  /** Returns the kind of the pipe that reads this input. */
  String kind();

  /** The jobs that are submitted to the pipeline. */
  record Inlet(Class<?> type, Serde<?> serde, Duration retention) implements Input {
    @Override
    public String kind() {
      return "inlet";
    }
  }

  /** A topic that others write. */
  record FromTopic(Topic<?> topic) implements Input {
    @Override
    public Serde<?> serde() {
      return topic.serde();
    }

    @Override
    public String kind() {
      return "topic";
    }
  }

  /** An exchange. If it is shared, it needs no sender within the pipeline. */
  record FromExchange(Exchange<?> exchange, boolean shared) implements Input {
    @Override
    public Serde<?> serde() {
      return exchange.serde();
    }

    @Override
    public String kind() {
      return "exchange";
    }
  }
}
