package dev.penstock.console;

import dev.penstock.node.Application;
import dev.penstock.node.Setup;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.NoRetryException;
import dev.penstock.pipe.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.serialization.Serdes;

/** An application whose one call fails until it is mended, and so makes dead letters. */
final class Till implements Application {
  final List<String> charged = new CopyOnWriteArrayList<>();
  volatile boolean mended;

  @Override
  public String name() {
    return "till";
  }

  @Override
  public List<Pipeline> pipelines(Setup setup) {
    Pipeline till = Pipeline.named("till");
    till.inlet("orders", String.class, Serdes.String())
        .io("charge", CallPolicy.unordered(Duration.ofMinutes(1)), (order, call) -> charge(order))
        .outlet("receipts", Serdes.String());
    return List.of(till.build());
  }

  private String charge(String order) {
    if (!mended) {
      throw new NoRetryException("the card reader is <b>offline</b>");
    }
    charged.add(order);
    return order;
  }
}
