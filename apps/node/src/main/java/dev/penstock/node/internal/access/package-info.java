/** Who may call: tokens, web origins and certificates. */
@NullMarked
package dev.penstock.node.internal.access;

import org.jspecify.annotations.NullMarked;
