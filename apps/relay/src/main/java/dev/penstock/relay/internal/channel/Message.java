package dev.penstock.relay.internal.channel;

/**
 * A message that the sequencer has numbered. All subscribers share its data, so nobody may change
 * that array.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared, and copies are slow.
public record Message(Stamp stamp, byte[] data) {}
