package dev.penstock.news.internal.feeds;

import dev.penstock.pipe.Store;
import dev.penstock.schemas.news.DomainPause;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.SeenItems;
import dev.penstock.serdes.AvroSerdes;
import org.apache.kafka.common.serialization.Serdes;

/** What the feeds set keeps, by feed id. A poll that finds nothing new writes only to FEEDS. */
final class Stores {
  static final Store.OfValue<Feed> FEEDS = Store.ofValue("feed-state", AvroSerdes.of(Feed.class));

  static final Store.OfValue<SeenItems> SEEN =
      Store.ofValue("seen-items", AvroSerdes.of(SeenItems.class));

  /** The packed digests of the last polled document. */
  static final Store.OfValue<byte[]> LAST_DIGESTS =
      Store.ofValue("last-document", Serdes.ByteArray());

  /** Batches that wait for the result of their poll, by their number. */
  static final Store.OfMap<ItemBatch> STAGED =
      Store.ofMap("staged-items", AvroSerdes.of(ItemBatch.class));

  /** From the id that a URL would have to the id of the feed that has moved there. */
  static final Store.OfValue<String> ALIASES = Store.ofValue("feed-aliases", Serdes.String());

  /** By domain, for the API to explain waits with; the fetch set keeps the pauses themselves. */
  static final Store.OfValue<DomainPause> PAUSES =
      Store.ofValue("paused-domains", AvroSerdes.of(DomainPause.class));

  private Stores() {}
}
