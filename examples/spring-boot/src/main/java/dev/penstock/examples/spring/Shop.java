package dev.penstock.examples.spring;

import static java.time.Duration.ofSeconds;

import dev.penstock.pipe.AsyncStep;
import dev.penstock.pipe.CallPolicy;
import dev.penstock.pipe.Pipeline;
import dev.penstock.pipe.Topic;
import dev.penstock.serdes.JsonSerdes;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;

@SpringBootApplication
@EnableKafkaStreams
class Shop {
  static final Serde<Order> ORDER = JsonSerdes.of(Order.class);
  static final Serde<Priced> PRICED = JsonSerdes.of(Priced.class);
  static final CallPolicy<Order> POLICY = CallPolicy.orderedByKey(ofSeconds(30));

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }

  @Bean
  Pipeline orders(Pricing pricing) {
    Pipeline pipeline = Pipeline.named("orders");
    pipeline
        .from("placed", Topic.existing("orders", ORDER))
        .io("price", POLICY, (order, call) -> pricing.price(order, call.idempotencyKey()))
        .to(Topic.existing("orders-priced", PRICED));
    return pipeline;
  }

  @Bean
  KStream<String, Priced> quotes(StreamsBuilder builder, Pricing pricing) {
    KStream<String, Priced> priced =
        AsyncStep.io(
                "quote",
                POLICY,
                Serdes.String(),
                ORDER,
                (order, call) -> pricing.price(order, call.idempotencyKey()))
            .after(builder.stream("quotes", Consumed.with(Serdes.String(), ORDER)));
    priced.to("quotes-priced", Produced.with(Serdes.String(), PRICED));
    return priced;
  }
}
