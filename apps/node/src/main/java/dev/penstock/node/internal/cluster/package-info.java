/** The node's Kafka cluster, embedded or existing. */
@NullMarked
package dev.penstock.node.internal.cluster;

import org.jspecify.annotations.NullMarked;
