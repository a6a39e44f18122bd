/** The HTTP server, its error documents and its OpenAPI description. */
@NullMarked
package dev.penstock.node.internal.http;

import org.jspecify.annotations.NullMarked;
