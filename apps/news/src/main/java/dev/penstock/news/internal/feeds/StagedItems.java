package dev.penstock.news.internal.feeds;

import dev.penstock.pipe.KeyedContext;
import dev.penstock.schemas.news.Feed;
import dev.penstock.schemas.news.FetchedItem;
import dev.penstock.schemas.news.ItemBatch;
import dev.penstock.schemas.news.PollSuccess;
import java.util.ArrayList;
import java.util.List;

/** The batches of items that have arrived ahead of the result of their poll. */
record StagedItems(Feed feed, KeyedContext<?> context) {

  void add(ItemBatch batch) {
    if (batch.getGeneration() != feed.getGeneration()) {
      return;
    }
    if (batch.getAttempt() != feed.getStagedAttempt()) {
      clear();
      feed.setStagedAttempt(batch.getAttempt());
    }
    context.state(Stores.STAGED).put(String.valueOf(feed.getStaged()), batch);
    feed.setStaged(feed.getStaged() + 1);
  }

  /** Returns whether all the batches of a result are here. */
  boolean areComplete(PollSuccess result) {
    return batchesOf(result) >= result.getBatches();
  }

  List<FetchedItem> itemsOf(PollSuccess result) {
    List<FetchedItem> items = new ArrayList<>();
    for (int batch = 0; batch < batchesOf(result); batch++) {
      items.addAll(
          context.state(Stores.STAGED).get(String.valueOf(batch)).orElseThrow().getItems());
    }
    return items;
  }

  void clear() {
    for (int batch = 0; batch < feed.getStaged(); batch++) {
      context.state(Stores.STAGED).remove(String.valueOf(batch));
    }
    feed.setStaged(0);
    feed.setStagedAttempt(0);
  }

  private int batchesOf(PollSuccess result) {
    return result.getAttempt() == feed.getStagedAttempt() ? feed.getStaged() : 0;
  }
}
