package dev.penstock.relay.internal.kafka;

/**
 * The result of a committed publish. If several messages were published together, it describes the
 * last.
 *
 * @param time epoch milliseconds
 * @param receivers how many times this relay delivered it
 */
public record PublishResult(long seq, long time, int receivers) {}
