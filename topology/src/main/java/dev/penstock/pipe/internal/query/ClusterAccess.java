package dev.penstock.pipe.internal.query;

import dev.penstock.pipe.internal.step.OutgoingRecord;
import dev.penstock.pipe.internal.step.Router;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** How jobs, queries and dead letters reach the sets, on Kafka or in the test kit. */
public record ClusterAccess(
    String namespace,
    Router router,
    Function<OutgoingRecord, CompletableFuture<Void>> sender,
    StoreReader reader,
    LongSupplier clock) {}
