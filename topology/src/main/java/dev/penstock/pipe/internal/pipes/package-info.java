/** What each kind of pipe does in one partition. All of it runs on the stream thread. */
@NullMarked
package dev.penstock.pipe.internal.pipes;

import org.jspecify.annotations.NullMarked;
