/** The web console: static files, which use nothing but the node's public HTTP API. */
@NullMarked
package dev.penstock.console;

import org.jspecify.annotations.NullMarked;
