/** Serves channels to Redis clients, in the protocols RESP2 and RESP3. */
@NullMarked
package dev.penstock.relay.internal.resp;

import org.jspecify.annotations.NullMarked;
