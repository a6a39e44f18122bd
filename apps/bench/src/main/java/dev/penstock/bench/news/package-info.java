/** The news service under load, against publishers on loopback. */
@NullMarked
package dev.penstock.bench.news;

import org.jspecify.annotations.NullMarked;
