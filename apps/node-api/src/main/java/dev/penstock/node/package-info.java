/**
 * What an application needs to run on a Penstock node. Start at {@link
 * dev.penstock.node.Application}.
 */
@NullMarked
package dev.penstock.node;

import org.jspecify.annotations.NullMarked;
