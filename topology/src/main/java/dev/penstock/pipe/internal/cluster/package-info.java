/** The namespace in Kafka: its topics, its manifest, and the plain clients that reach them. */
@NullMarked
package dev.penstock.pipe.internal.cluster;

import org.jspecify.annotations.NullMarked;
