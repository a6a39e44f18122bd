package dev.penstock.news.internal.feeds;

import dev.penstock.pipe.Store;
import dev.penstock.schemas.news.DomainPause;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.SeenItems;
import dev.penstock.serdes.AvroSerdes;
import org.apache.kafka.common.serialization.Serdes;

/**
 * The stores of the feeds set. They are keyed by feed id, unless they say otherwise. A poll that
 * finds nothing new writes only to {@link #FEEDS}.
 */
final class Stores {
  static final Store.OfValue<Feed> FEEDS = Store.ofValue("feed-state", AvroSerdes.of(Feed.class));

  static final Store.OfValue<SeenItems> SEEN =
      Store.ofValue("seen-items", AvroSerdes.of(SeenItems.class));

  /** The digests of the items that the last poll found. The next poll need not send those again. */
  static final Store.OfValue<byte[]> LAST_DIGESTS =
      Store.ofValue("last-document", Serdes.ByteArray());

  /** Batches of items, by number, that have arrived ahead of the result of their poll. */
  static final Store.OfMap<ItemBatch> STAGED =
      Store.ofMap("staged-items", AvroSerdes.of(ItemBatch.class));

  /** Maps the id that a URL would get to the id of the feed that has moved to that URL. */
  static final Store.OfValue<String> ALIASES = Store.ofValue("feed-aliases", Serdes.String());

  /** The pause of each domain. This copy is only for the API to show; the fetch set enforces it. */
  static final Store.OfValue<DomainPause> PAUSES =
      Store.ofValue("paused-domains", AvroSerdes.of(DomainPause.class));

  private Stores() {}
}
