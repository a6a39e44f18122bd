package dev.penstock.relay.internal.fanout;

/** The ways in which a subscriber connects. */
public enum Protocol {
  SSE,
  WEBSOCKET,
  RESP
}
