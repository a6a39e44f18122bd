package dev.penstock.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.serdes.AvroSerdes;
import dev.penstock.testing.ChildProcess;
import dev.penstock.testing.SharedBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each version of the user's class runs in its own process, so they share only Kafka. */
class SchemaChangesIT {
  private static final Serde<Account> ACCOUNT = AvroSerdes.of(Account.class);
  private static final Exchange<Account> UPDATES =
      Exchange.of("p", "updates", ACCOUNT, Route.byKey());
  private static final Store.OfValue<Account> ACCOUNTS = Store.ofValue("accounts", ACCOUNT);

  private final Kafka kafka = new Kafka();

  @AfterEach
  void stop() throws Exception {
    kafka.close();
  }

  @Test
  void aFieldWithADefaultCanBeAddedAndOneWithoutIsRefusedByName() {
    assertThat(runVersion("", "stored", true)).contains("done");
    try (PipeHost host = kafka.start(kafka.options(), pipeline())) {
      assertThat(host.space().get("p", ACCOUNTS, "stored").join().orElseThrow())
          .hasToString("{\"balance\": 5, \"level\": 7}");

      // This host has read the manifest already when a third version first writes.
      assertThat(runVersion(",{'name':'other','type':'int','default':0}", "later", false))
          .contains("done");
      Kafka.eventually().until(() -> host.space().get("p", ACCOUNTS, "later").join().isPresent());

      byte[] unknown = ACCOUNT.serializer().serialize("", Account.of(1));
      unknown[2]++;
      kafka.write(new ProducerRecord<>(UPDATES.topicIn(kafka.namespace), "stranger", unknown));
      assertThat(Kafka.deadLetters(host, 1))
          .singleElement()
          .extracting(DeadLetter::cause)
          .asString()
          .contains("Account was written with an unknown schema");
    }

    assertThat(runVersion(",{'name':'region','type':'int'}", "refused", false))
        .contains("store 'accounts'", "dev.penstock.pipe.Account", "field 'region'", "no default");
  }

  /** Starts a host, stores one account, and waits for it if this host runs the set. */
  public static void main(String[] arguments) {
    boolean runsTheSet = Boolean.parseBoolean(arguments[3]);
    HostOptions options =
        HostOptions.of(Map.of("bootstrap.servers", arguments[0]))
            .namespace(arguments[1])
            .partitions(2)
            .stateFolder(Kafka.newFolder());
    try (PipeHost host =
        PipeHost.start(runsTheSet ? options : options.onlySets(List.of()), List.of(pipeline()))) {
      host.send(UPDATES, arguments[2], Account.of(5)).join();
      Kafka.eventually()
          .until(
              () ->
                  !runsTheSet || host.space().get("p", ACCOUNTS, arguments[2]).join().isPresent());
    }
    System.out.println("done");
  }

  private String runVersion(String secondField, String key, boolean runsTheSet) {
    ChildProcess process =
        kafka.own(
            ChildProcess.java(
                List.of("-Daccount.field=" + secondField),
                SchemaChangesIT.class,
                SharedBroker.bootstrapServers(),
                kafka.namespace,
                key,
                String.valueOf(runsTheSet)));
    process.awaitExit();
    return process.output();
  }

  private static Pipeline pipeline() {
    Pipeline p = Pipeline.named("p");
    p.readShared(UPDATES)
        .keyed("keep", (account, context) -> context.state(ACCOUNTS).set(account), ACCOUNTS);
    return p;
  }
}
