/** Stores the last messages of every channel on local disk, and replays them to subscribers. */
@NullMarked
package dev.penstock.relay.internal.history;

import org.jspecify.annotations.NullMarked;
