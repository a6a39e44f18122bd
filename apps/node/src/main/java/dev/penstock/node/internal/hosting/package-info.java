/** Finds the applications, and starts and stops the node that hosts them. */
@NullMarked
package dev.penstock.node.internal.hosting;

import org.jspecify.annotations.NullMarked;
