/** Finds applications, and starts and stops a node around them. */
@NullMarked
package dev.penstock.node.internal.hosting;

import org.jspecify.annotations.NullMarked;
