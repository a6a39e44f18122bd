package dev.penstock.pipe.internal.kinds;

import dev.penstock.pipe.Flow;
import dev.penstock.pipe.PipelineException;
import dev.penstock.pipe.Table;
import dev.penstock.pipe.Target;
import dev.penstock.pipe.internal.graph.Arrival;
import dev.penstock.pipe.internal.graph.PipeNode;
import dev.penstock.pipe.internal.meters.PipeMeters;
import dev.penstock.pipe.internal.pipes.Pipe;
import dev.penstock.pipe.internal.pipes.PipeContext;
import dev.penstock.pipe.internal.step.ValueFormat;
import java.util.List;
import org.apache.kafka.common.serialization.Serdes;

/**
 * Says all that the library needs to know about one pipe. A new kind of pipe needs a definition
 * here and a method in {@link Flow}, and nothing else.
 */
public sealed interface PipeDefinition
    permits SourceDefinition,
        StatelessDefinition,
        LookupDefinition,
        KeyedDefinition,
        CallingDefinition,
        SplitDefinition,
        MergeDefinition,
        SendDefinition,
        StreamDefinition,
        OutletDefinition {

  String NO_TOMBSTONES =
      "needs a value, so it cannot take a tombstone: put dropTombstones(...) before it";

  /** Returns the name by which descriptions and heartbeats know this kind of pipe. */
  String kind();

  /** Makes the pipe for one partition. */
  Pipe create(PipeContext context);

  /** Returns the exchanges and topics that the pipe writes. */
  default List<Target<?>> targets() {
    return List.of();
  }

  /** Returns the tables that the pipe reads. */
  default List<Table<?, ?>> tables() {
    return List.of();
  }

  /** Returns whether the pipe implements {@link Pipe#tombstone}. */
  default boolean takesTombstones() {
    return false;
  }

  /** Returns the stores that queries can read, and that a new deployment must not leave behind. */
  default List<PipeStore> stores(PipeNode node, String namespace) {
    return List.of();
  }

  /** Returns the format of the value in a dead letter whose step began at this pipe. */
  default ValueFormat<?> originFormat(PipeNode node, String namespace) {
    return new ValueFormat<>(Serdes.String(), "");
  }

  /**
   * Checks one way in which records can reach the pipe, and returns how they leave it.
   *
   * @throws PipelineException if the pipe cannot take such records
   */
  default Arrival check(PipeNode node, Arrival arrival) {
    return arrival;
  }

  /** Returns whether the pipe is right only if all the records of a key reach one partition. */
  default boolean worksByKey(Arrival arrival) {
    return false;
  }

  /**
   * Returns whether the pipe must get a {@link Pipe#report} for each record that was filtered out
   * or failed.
   */
  default boolean awaitsReports() {
    return false;
  }

  /** Returns whether the pipe pauses its set's input when it holds too many calls. */
  default boolean gated() {
    return false;
  }

  /** Returns whether the records that the pipe holds count as its set's backlog. */
  default boolean holdsBacklog() {
    return false;
  }

  /** Registers the meters that only this kind of pipe has. */
  default void registerMeters(PipeMeters meters) {}
}
