package dev.penstock.pipe.internal.deploy;

import dev.penstock.pipe.internal.graph.PipeSet;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * What the manifest keeps about a set. Its JSON is a stored format.
 *
 * @param input the topic that the set reads; empty if it last ran in format 1
 * @param inputSchemas fingerprints of the Avro schemas that unread input may have been written with
 * @param stores for each store, by its stored name, the fingerprints of the schemas that the user's
 *     values in it may have been written with
 * @param dslTopics the changelogs and repartition topics of the user's Streams DSL code
 */
public record DeployedSet(
    String input,
    SortedSet<Long> inputSchemas,
    SortedMap<String, SortedSet<Long>> stores,
    Set<String> dslTopics) {
  /** Format 1 did not record all of a set's stores, so its changelog must be read to learn them. */
  public static final DeployedSet IN_FORMAT_1 =
      new DeployedSet("", Collections.emptySortedSet(), Collections.emptySortedMap(), Set.of());

  /** Returns the pipeline in a {@link PipeSet#id}. */
  public static String pipelineOf(String setId) {
    return setId.substring(0, setId.indexOf('.'));
  }

  boolean ranFormat1() {
    return input.isEmpty();
  }
}
