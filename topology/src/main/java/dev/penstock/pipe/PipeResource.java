package dev.penstock.pipe;

/**
 * A store, a table or a destination that a keyed pipe declares before it uses it.
 *
 * <pre>{@code
 * orders.keyed("check", check, TOTALS, CUSTOMERS, ALERTS); // A store, a table and a topic.
 * }</pre>
 */
public sealed interface PipeResource permits Store, Table, Target {}
