/** What only a whole process has: its log, its signals and its command line. */
@NullMarked
package dev.penstock.node.internal.process;

import org.jspecify.annotations.NullMarked;
