package dev.penstock.relay;

import java.util.List;

/**
 * An {@link dev.penstock.node.Application} implements this to declare channels of its own. A relay
 * asks every installed application, including those that its node does not run. The answer must
 * therefore not depend on settings, or on the application having started.
 *
 * <pre>{@code
 * public List<ChannelFamily<?>> channels() {
 *   return List.of(ORDERS);
 * }
 * }</pre>
 */
public interface ChannelProvider {
  /** Returns the application's channel families. No channel may belong to two families. */
  List<ChannelFamily<?>> channels();
}
