/** Submits jobs and waits for their ends, from any instance. */
@NullMarked
package dev.penstock.pipe.internal.jobs;

import org.jspecify.annotations.NullMarked;
