/** The last messages of every channel on local disk, and their replay. */
@NullMarked
package dev.penstock.relay.internal.history;

import org.jspecify.annotations.NullMarked;
