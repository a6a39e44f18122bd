package dev.penstock.pipe;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The exception log of this host's pipelines, over all instances. Fails as {@link PipeSpace}. */
public interface DeadLetters {
  /**
   * Lists up to {@code limit} letters (1,000 at most), oldest first.
   *
   * @param after empty for the first page
   */
  CompletableFuture<Page<DeadLetter>> list(Selection selection, String after, int limit);

  /**
   * Runs the steps again and removes their letters, each exactly once however often it is asked. A
   * step that fails again gets a new letter.
   *
   * @return how many letters were selected, once the order is durable
   */
  CompletableFuture<Long> replay(Selection selection);

  /** Removes letters without running them. Returns as {@link #replay}. */
  CompletableFuture<Long> discard(Selection selection);

  /**
   * Which letters. Each part that is given must match.
   *
   * @param ids empty for any
   * @param pipe {@code <pipe>} or {@code <pipeline>.<pipe>}
   * @param since inclusive
   * @param until exclusive
   */
  record Selection(
      Set<String> ids, Optional<String> pipe, Optional<Instant> since, Optional<Instant> until) {
    public static Selection all() {
      return ofIds(Set.of());
    }

    public static Selection ofId(String id) {
      return ofIds(Set.of(id));
    }

    public static Selection ofPipe(String pipe) {
      return new Selection(Set.of(), Optional.of(pipe), Optional.empty(), Optional.empty());
    }

    private static Selection ofIds(Set<String> ids) {
      return new Selection(ids, Optional.empty(), Optional.empty(), Optional.empty());
    }
  }
}
