package dev.penstock.relay.internal.fanout;

/**
 * The limits of one relay.
 *
 * @param subscriptions channels and patterns on one connection
 * @param bufferBytes how much may wait for one subscriber
 */
public record ConnectionLimits(int connections, int subscriptions, int bufferBytes) {}
