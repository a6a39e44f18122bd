/** The data folder: its lock, its format and the space left in it. */
@NullMarked
package dev.penstock.node.internal.folder;

import org.jspecify.annotations.NullMarked;
