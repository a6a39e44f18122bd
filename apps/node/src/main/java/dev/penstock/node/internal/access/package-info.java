/** Decides who may call the node, by tokens, web origins and TLS certificates. */
@NullMarked
package dev.penstock.node.internal.access;

import org.jspecify.annotations.NullMarked;
