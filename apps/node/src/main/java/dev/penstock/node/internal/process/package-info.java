/** The command line, the log and the signals of a node that runs as its own process. */
@NullMarked
package dev.penstock.node.internal.process;

import org.jspecify.annotations.NullMarked;
