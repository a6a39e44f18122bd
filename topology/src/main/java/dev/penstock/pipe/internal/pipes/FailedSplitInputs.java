package dev.penstock.pipe.internal.pipes;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipe.internal.state.Codec;
import dev.penstock.pipe.internal.state.PrefixedStore;
import dev.penstock.pipe.internal.state.StoreKind;
import dev.penstock.pipe.internal.step.Envelope;
import dev.penstock.pipe.internal.step.Step;
import dev.penstock.schemas.pipe.HeldRecord;
import dev.penstock.schemas.pipe.OriginKind;
import dev.penstock.schemas.pipe.StepOrigin;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the input of a split once, however many of its parts become dead letters. A part is
 * replayed by splitting that input again. The input is deleted with the last letter that needs it.
 */
final class FailedSplitInputs {
  /** An input of up to this size stays in each letter, where it is easier to read. */
  private static final int LARGEST_COPIED = 1024;

  private final PrefixedStore inputs;
  private final PrefixedStore letterCounts;

  FailedSplitInputs(PipeContext context) {
    this.inputs = context.store(StoreKind.FAILED_INPUTS);
    this.letterCounts = context.store(StoreKind.FAILED_COUNTS);
  }

  /** Stores a large input, and returns the origin without it. */
  StepOrigin moveOutOf(StepOrigin origin, Step step) {
    ByteBuffer input = origin.getHeld().getValue();
    if (origin.getKind() != OriginKind.PART || input.remaining() <= LARGEST_COPIED) {
      return origin;
    }
    String split = splitOf(origin);
    if (changeCount(split, 1, step) == 1) {
      step.writes().put(inputs, inputs.at(split), Codec.bytes(input));
    }
    return withInput(origin, null);
  }

  /**
   * Returns a letter's origin with its input put back. The stored input is deleted if no other
   * letter needs it.
   */
  StepOrigin moveBackInto(StepOrigin origin, Step step) {
    if (origin.getHeld().getValue() != null) {
      return origin;
    }
    byte[] input = step.writes().get(inputs.at(splitOf(origin)));
    release(origin, step);
    return withInput(origin, input);
  }

  void release(StepOrigin origin, Step step) {
    if (origin.getKind() == OriginKind.PART
        && origin.getHeld().getValue() == null
        && changeCount(splitOf(origin), -1, step) == 0) {
      step.writes().remove(inputs, inputs.at(splitOf(origin)));
    }
  }

  private long changeCount(String split, int change, Step step) {
    byte[] key = letterCounts.at(split);
    byte[] stored = step.writes().get(key);
    long count = (stored == null ? 0 : Codec.LONG.read(stored)) + change;
    if (count == 0) {
      step.writes().remove(letterCounts, key);
    } else {
      step.writes().put(letterCounts, key, Codec.LONG.write(count));
    }
    return count;
  }

  private static String splitOf(StepOrigin origin) {
    return requireNonNull(Envelope.of(origin.getHeld()).lineage().part()).split();
  }

  private static StepOrigin withInput(StepOrigin origin, byte @Nullable [] input) {
    HeldRecord held = origin.getHeld();
    return new StepOrigin(
        origin.getKind(), origin.getPipe(), Envelope.of(held).hold(held.getId(), input));
  }
}
