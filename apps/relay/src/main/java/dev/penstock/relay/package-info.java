/** Lets an application declare channels and send messages to them. */
@NullMarked
package dev.penstock.relay;

import org.jspecify.annotations.NullMarked;
