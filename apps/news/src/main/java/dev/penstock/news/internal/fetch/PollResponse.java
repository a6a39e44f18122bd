package dev.penstock.news.internal.fetch;

import com.google.common.hash.Hashing;
import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.news.internal.fetch.DocumentItems.Batch;
import dev.penstock.news.internal.fetch.ParserThreads.DecompressedBody;
import dev.penstock.news.internal.http.FetchException;
import dev.penstock.news.internal.http.Response;
import dev.penstock.news.internal.http.WebUrl;
import dev.penstock.news.internal.identity.Digests;
import dev.penstock.news.internal.identity.ItemChanges;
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

/** Turns a server's response to a poll into the events that the feeds set applies. */
record PollResponse(Poll poll, WebUrl url, Response response, Instant time) {
  private static final int MAX_VALIDATOR = 1024;

  PollOutcome notModified() {
    Validators sent = poll.getValidators();
    if (sent.getEtag() == null && sent.getLastModified() == null) {
      throw new FetchException(
          FetchException.Kind.HTTP_ERROR,
          "The server answered HTTP 304 to a request for the whole feed");
    }
    Validators validators =
        new Validators(
            validator("ETag").orElse(sent.getEtag()),
            validator("Last-Modified").orElse(sent.getLastModified()),
            sent.getBodyDigest());
    return PollOutcome.of(PollOutcome.NOT_MODIFIED, success(validators, null));
  }

  PollOutcome downloaded(DecompressedBody content) {
    Validators validators =
        new Validators(
            validator("ETag").orElse(null),
            validator("Last-Modified").orElse(null),
            Hashing.farmHashFingerprint64().hashBytes(content.bytes()).asLong());
    if (validators.getBodyDigest() == poll.getValidators().getBodyDigest()) {
      return PollOutcome.of(PollOutcome.UNCHANGED, success(validators, null));
    }
    try {
      ParsedFeed feed =
          FeedParser.parse(content.bytes(), response.header("Content-Type"), url.text());
      boolean whole = content.complete() && !feed.cutShort();
      return changed(feed, whole, whole ? validators : FeedEdits.noValidators());
    } catch (UnreadableFeedException e) {
      String why = String.valueOf(e.getMessage());
      if (e.reason() == UnreadableFeedException.Reason.OVER_LIMIT) {
        throw new FetchException(FetchException.Kind.OVER_LIMIT, why);
      }
      if (!content.complete()) {
        throw new FetchException(FetchException.Kind.NETWORK_ERROR, "The download broke off");
      }
      return discovered(content)
          .orElseThrow(() -> new FetchException(FetchException.Kind.NOT_A_FEED, why));
    }
  }

  private PollOutcome changed(ParsedFeed feed, boolean whole, Validators validators) {
    DocumentItems items = new DocumentItems(feed);
    Integer backfill = poll.getBackfill();
    List<Batch> batches =
        backfill != null ? items.newest(backfill) : items.except(Digests.unpack(poll.getKnown()));
    List<FeedEvent> events = new ArrayList<>();
    List<FetchedItem> carried = List.of();
    for (Batch batch : batches) {
      if (carried.isEmpty() && batch.bytes() <= DocumentItems.BATCH_BYTES) {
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
            warning(items, whole),
            items.prints(),
            carried);
    events.add(new FeedEvent(success(validators, document)));
    return new PollOutcome(PollOutcome.CHANGED, events, Duration.ZERO);
  }

  private static @Nullable String warning(DocumentItems items, boolean whole) {
    if (items.capped()) {
      return "Only the newest " + ItemChanges.MAX_DOCUMENT_ITEMS + " items are read";
    }
    return whole ? null : "The document is cut short";
  }

  private Optional<PollOutcome> discovered(DecompressedBody page) {
    if (!poll.getDiscover()) {
      return Optional.empty();
    }
    return firstUsable(
            FeedDiscovery.find(
                page.bytes(),
                response.header("Content-Type"),
                response.headers().getAll("Link"),
                url.text()))
        .map(
            feed ->
                Poll.newBuilder(poll)
                    .setUrl(feed)
                    .setStart(feed)
                    .setTemporary(false)
                    .setDiscover(false)
                    .build())
        .map(next -> PollOutcome.of(PollOutcome.REDIRECTED, next));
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
        // This link is not an http or https URL, so the next one is tried.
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
