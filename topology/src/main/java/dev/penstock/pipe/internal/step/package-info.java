/** Steps: the records that pass through them, their effects, and what happens when one fails. */
@NullMarked
package dev.penstock.pipe.internal.step;

import org.jspecify.annotations.NullMarked;
