package dev.penstock.pipe;

/** A store or a destination that a keyed pipe declares before it uses it. */
public sealed interface PipeResource permits Store, Target {}
