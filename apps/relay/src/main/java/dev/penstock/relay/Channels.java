package dev.penstock.relay;

import dev.penstock.pipe.Exchange;
import dev.penstock.pipe.Route;
import dev.penstock.schemas.relay.Publication;
import dev.penstock.serdes.AvroSerdes;

/** The way into the relay's {@code channels} set. */
public final class Channels {
  /** The name of the relay's application, for {@code Application.requires}. */
  public static final String APPLICATION = "relay";

  /** What a keyed pipe lists among its resources to call {@link ChannelFamily#send}. */
  public static final Exchange<Publication> EXCHANGE =
      Exchange.of(APPLICATION, "channels", AvroSerdes.of(Publication.class), Route.byKey());

  private Channels() {}
}
