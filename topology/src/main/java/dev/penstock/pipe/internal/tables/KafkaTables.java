package dev.penstock.pipe.internal.tables;

import dev.penstock.pipe.Table;
import dev.penstock.pipe.UnavailableException;
import dev.penstock.pipe.internal.cluster.KafkaClients;
import dev.penstock.pipe.internal.cluster.Namespace;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The tables of a host. Each is loaded when it is first needed. Thread-safe. */
public final class KafkaTables implements Tables, AutoCloseable {
  private final Namespace namespace;
  private final KafkaClients clients;
  private final Path folder;
  private final Map<Table<?, ?>, TableLoader<?, ?>> loaders = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public KafkaTables(Namespace namespace, KafkaClients clients, Path stateFolder) {
    this.namespace = namespace;
    this.clients = clients;
    this.folder = stateFolder.resolve("tables");
  }

  @Override
  public <K, V> LocalTable<K, V> of(Table<K, V> table) {
    return loader(table).table;
  }

  @Override
  public CompletableFuture<Void> catchUp(Table<?, ?> table) {
    return loader(table).catchUp();
  }

  @Override
  public synchronized void close() {
    closed = true;
    loaders.values().forEach(TableLoader::close);
  }

  @SuppressWarnings("unchecked") // Each loader is stored under the table that it was made for.
  private <K, V> TableLoader<K, V> loader(Table<K, V> table) {
    TableLoader<?, ?> loader = loaders.get(table);
    return (TableLoader<K, V>) (loader == null ? start(table) : loader);
  }

  private synchronized TableLoader<?, ?> start(Table<?, ?> table) {
    if (closed) {
      throw new UnavailableException("The host is closed");
    }
    return loaders.computeIfAbsent(
        table, unused -> new TableLoader<>(table, namespace, clients, folder));
  }
}
