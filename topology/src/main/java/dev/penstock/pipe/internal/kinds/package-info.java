/** One definition for each kind of pipe: its stores, its build checks, and how it is made. */
@NullMarked
package dev.penstock.pipe.internal.kinds;

import org.jspecify.annotations.NullMarked;
