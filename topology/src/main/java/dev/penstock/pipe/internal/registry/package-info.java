/** Which sets run where and how loaded they are, and routing by that load. */
@NullMarked
package dev.penstock.pipe.internal.registry;

import org.jspecify.annotations.NullMarked;
