/** The Redis protocol. */
@NullMarked
package dev.penstock.relay.internal.resp;

import org.jspecify.annotations.NullMarked;
