package dev.penstock.relay.internal.channel;

/** A numbered message. Its data is shared, so it is never changed. */
@SuppressWarnings("ArrayRecordComponent") // Never compared; a copy would cost every delivery.
public record Message(Stamp stamp, byte[] data) {}
