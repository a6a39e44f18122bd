/** The meters that every node has, and their Prometheus text. */
@NullMarked
package dev.penstock.node.internal.metrics;

import org.jspecify.annotations.NullMarked;
