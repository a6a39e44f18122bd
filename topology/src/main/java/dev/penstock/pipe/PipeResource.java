package dev.penstock.pipe;

/** A store, a table or a destination that a keyed pipe declares before it uses it. */
public sealed interface PipeResource permits Store, Table, Target {}
