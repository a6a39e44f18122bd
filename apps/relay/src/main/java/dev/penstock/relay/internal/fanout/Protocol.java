package dev.penstock.relay.internal.fanout;

import java.util.Locale;

/** The ways in which a subscriber connects. */
public enum Protocol {
  SSE,
  WEBSOCKET,
  RESP;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
