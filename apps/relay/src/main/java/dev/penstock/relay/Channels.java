package dev.penstock.relay;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Route;
import dev.penstock.schemas.relay.Publication;
import dev.penstock.serdes.AvroSerdes;

/**
 * The names that an application needs in order to send messages to channels.
 *
 * <pre>{@code
 * orders.keyed("announce", (order, context) -> ORDERS.send(context, "orders.new", order), Channels.EXCHANGE);
 * }</pre>
 */
public final class Channels {
  /** An application that sends to channels lists this name in {@code Application.requires}. */
  public static final String APPLICATION = "relay";

  /**
   * The exchange that carries messages to the relay's {@code channels} set, which numbers them. A
   * keyed pipe must list it among its resources in order to call {@link ChannelFamily#send}.
   */
  public static final Exchange<Publication> EXCHANGE =
      Exchange.of(APPLICATION, "channels", AvroSerdes.of(Publication.class), Route.byKey());

  private Channels() {}
}
