/** The node's own settings, and how flags, variables and the config file become values. */
@NullMarked
package dev.penstock.node.internal.settings;

import org.jspecify.annotations.NullMarked;
