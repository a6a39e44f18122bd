/** Serves channels over HTTP: history, publishing, server-sent events and WebSocket. */
@NullMarked
package dev.penstock.relay.internal.http;

import org.jspecify.annotations.NullMarked;
