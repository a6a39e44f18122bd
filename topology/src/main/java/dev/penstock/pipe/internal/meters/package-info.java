/** What the library measures. The names of its meters are public interface. */
@NullMarked
package dev.penstock.pipe.internal.meters;

import org.jspecify.annotations.NullMarked;
