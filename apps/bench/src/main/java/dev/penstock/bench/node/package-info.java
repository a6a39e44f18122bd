/** What a node costs when it has nothing to do. */
@NullMarked
package dev.penstock.bench.node;

import org.jspecify.annotations.NullMarked;
