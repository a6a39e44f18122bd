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

  /** Jobs. */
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

  /** An exchange; a shared one may be fed from outside the pipeline alone. */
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
