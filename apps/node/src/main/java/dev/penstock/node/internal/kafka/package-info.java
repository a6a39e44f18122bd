/** The {@code penstock kafka} commands, for those who administer a cluster. */
@NullMarked
package dev.penstock.node.internal.kafka;

import org.jspecify.annotations.NullMarked;
