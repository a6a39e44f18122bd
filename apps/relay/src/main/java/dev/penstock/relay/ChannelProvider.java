package dev.penstock.relay;

import java.util.List;

/**
 * Implemented by an {@link dev.penstock.node.Application} that has channels of its own. Every relay
 * asks every installed application, hosted on its node or not, so the answer must not depend on
 * settings or on the application having started.
 */
public interface ChannelProvider {
  /** Returns its families. No channel may belong to two. */
  List<ChannelFamily<?>> channels();
}
