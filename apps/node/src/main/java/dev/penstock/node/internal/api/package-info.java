/** The routes that every node has: health, jobs, sets, stores and dead letters. */
@NullMarked
package dev.penstock.node.internal.api;

import org.jspecify.annotations.NullMarked;
