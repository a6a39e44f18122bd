package dev.penstock.relay.internal.kafka;

/**
 * The last message of a publish, once it is committed.
 *
 * @param time epoch milliseconds
 * @param receivers how many times this relay delivered it
 */
public record PublishResult(long seq, long time, int receivers) {}
