/** Runs pipelines against a Kafka cluster: topics, Streams instances and their wrapped clients. */
@NullMarked
package dev.penstock.pipe.internal.host;

import org.jspecify.annotations.NullMarked;
