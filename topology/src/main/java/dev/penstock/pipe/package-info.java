/**
 * Distributed pipes on Kafka Streams. Describe the work with {@link dev.penstock.pipe.Pipeline} and
 * {@link dev.penstock.pipe.Flow}, then run and query it through {@link dev.penstock.pipe.PipeHost}.
 *
 * <p>Work advances in <i>steps</i>. A step begins with a record entering a set, a timer, a call's
 * result, a part of a split or a merge's result, and runs through the pipes after it until the
 * record is stored or sent. All its state changes and sends take effect exactly once, or none does
 * and what began it becomes a dead letter. Functions may run again after a crash, and are shared by
 * all the threads of a set.
 */
@NullMarked
package dev.penstock.pipe;

import org.jspecify.annotations.NullMarked;
