/** Joins the parts of the runtime into a host. */
@NullMarked
package dev.penstock.pipe.internal.host;

import org.jspecify.annotations.NullMarked;
