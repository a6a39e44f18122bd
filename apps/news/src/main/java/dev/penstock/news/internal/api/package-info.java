/** The HTTP routes that manage feeds, and the checks on what users give. */
@NullMarked
package dev.penstock.news.internal.api;

import org.jspecify.annotations.NullMarked;
