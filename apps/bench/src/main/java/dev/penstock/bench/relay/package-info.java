/** The relay beside {@code redis-server}, and with many channels. */
@NullMarked
package dev.penstock.bench.relay;

import org.jspecify.annotations.NullMarked;
