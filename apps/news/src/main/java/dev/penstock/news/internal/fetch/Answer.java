package dev.penstock.news.internal.fetch;

import com.google.common.hash.Hashing;
import dev.penstock.news.internal.fetch.Readers.Content;
import dev.penstock.news.internal.fetch.Reading.Batch;
import dev.penstock.news.internal.http.Fault;
import dev.penstock.news.internal.http.Response;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.news.internal.identity.Digests;
import dev.penstock.news.internal.identity.Reconciliation;
import dev.penstock.news.internal.parse.FeedDiscovery;
import dev.penstock.news.internal.parse.FeedParser;
import dev.penstock.news.internal.parse.ParsedFeed;
import dev.penstock.news.internal.parse.UnreadableFeedException;
import dev.penstock.schemas.news.Document;
import dev.penstock.schemas.news.FeedEvent;
import dev.penstock.schemas.news.FetchedItem;
import dev.penstock.schemas.news.HubLink;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.Poll;
import dev.penstock.schemas.news.PollSuccess;
import dev.penstock.schemas.news.Validators;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's answer to a poll, and what it means for the feed. */
record Answer(Poll poll, WebUrl url, Response response, Instant time) {
  private static final int MAX_VALIDATOR = 1024;

  Outcome notModified() {
    Validators sent = poll.getValidators();
    if (sent.getEtag() == null && sent.getLastModified() == null) {
      throw new Fault(Fault.Kind.HTTP_ERROR, "HTTP 304 to a request that was not conditional");
    }
    Validators validators =
        new Validators(
            validator("ETag").orElse(sent.getEtag()),
            validator("Last-Modified").orElse(sent.getLastModified()),
            sent.getBodyDigest());
    return Outcome.of(Outcome.NOT_MODIFIED, success(validators, null));
  }

  Outcome downloaded(Content content) {
    Validators validators =
        new Validators(
            validator("ETag").orElse(null),
            validator("Last-Modified").orElse(null),
            Hashing.farmHashFingerprint64().hashBytes(content.bytes).asLong());
    if (validators.getBodyDigest() == poll.getValidators().getBodyDigest()) {
      return Outcome.of(Outcome.UNCHANGED, success(validators, null));
    }
    try {
      ParsedFeed feed =
          FeedParser.parse(content.bytes, response.header("Content-Type"), url.text());
      boolean whole = content.complete && !feed.cutShort();
      return changed(feed, whole, whole ? validators : new Validators(null, null, 0L));
    } catch (UnreadableFeedException e) {
      String why = String.valueOf(e.getMessage());
      if (e.reason() == UnreadableFeedException.Reason.OVER_LIMIT) {
        throw new Fault(Fault.Kind.OVER_LIMIT, why);
      }
      if (!content.complete) {
        throw new Fault(Fault.Kind.NETWORK_ERROR, "The download broke off");
      }
      return discovered(content).orElseThrow(() -> new Fault(Fault.Kind.NOT_A_FEED, why));
    }
  }

  private Outcome changed(ParsedFeed feed, boolean whole, Validators validators) {
    Reading reading = new Reading(feed);
    Integer backfill = poll.getBackfill();
    List<Batch> batches =
        backfill != null
            ? reading.newest(backfill)
            : reading.except(Digests.unpack(poll.getKnown()));
    List<FeedEvent> events = new ArrayList<>();
    List<FetchedItem> carried = List.of();
    for (Batch batch : batches) {
      if (carried.isEmpty() && batch.bytes() <= Reading.BATCH_BYTES) {
        carried = batch.items();
      } else {
        events.add(new FeedEvent(new ItemBatch(poll.getGeneration(), batch.items())));
      }
    }
    Duration ttl = feed.ttl();
    Document document =
        new Document(
            feed.title(),
            ttl == null ? 0 : ttl.toMillis(),
            hub(feed).orElse(null),
            whole,
            warning(reading, whole),
            reading.prints(),
            carried);
    events.add(new FeedEvent(success(validators, document)));
    return new Outcome(Outcome.CHANGED, events, Duration.ZERO);
  }

  private static @Nullable String warning(Reading reading, boolean whole) {
    if (reading.capped()) {
      return "Only the newest " + Reconciliation.MAX_DOCUMENT_ITEMS + " items are read";
    }
    return whole ? null : "The document is cut short";
  }

  private Optional<Outcome> discovered(Content page) {
    if (!poll.getDiscover()) {
      return Optional.empty();
    }
    return firstUsable(FeedDiscovery.find(page.bytes, response.header("Content-Type"), url.text()))
        .map(
            feed ->
                Poll.newBuilder(poll)
                    .setUrl(feed)
                    .setStart(feed)
                    .setTemporary(false)
                    .setDiscover(false)
                    .build())
        .map(next -> Outcome.of(Outcome.REDIRECTED, next));
  }

  // WebSub gives the Link headers precedence over the document's own links.
  private Optional<HubLink> hub(ParsedFeed feed) {
    return firstUsable(response.links("hub"))
        .or(() -> firstUsable(feed.hubs()))
        .map(
            hub ->
                new HubLink(
                    hub,
                    firstUsable(response.links("self"))
                        .or(() -> firstUsable(Stream.ofNullable(feed.selfUrl()).toList()))
                        .orElse(url.text())));
  }

  private Optional<String> firstUsable(List<String> links) {
    for (String link : links) {
      try {
        return Optional.of(url.resolve(link).text());
      } catch (IllegalArgumentException notForTheWeb) {
        // The next link may be.
      }
    }
    return Optional.empty();
  }

  private Optional<String> validator(String header) {
    return Optional.ofNullable(response.header(header))
        .filter(value -> !value.isEmpty() && value.length() <= MAX_VALIDATOR);
  }

  private PollSuccess success(Validators validators, @Nullable Document document) {
    return new PollSuccess(
        poll.getGeneration(),
        time,
        poll.getTemporary() ? poll.getStart() : poll.getUrl(),
        validators,
        response.status() != 304,
        response.freshFor().toMillis(),
        document);
  }
}
