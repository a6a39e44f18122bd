package dev.penstock.node.internal.api;

import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Audience;
import dev.penstock.node.Call;
import dev.penstock.node.Page;
import dev.penstock.node.Problem;
import dev.penstock.node.Routes;
import dev.penstock.node.internal.api.PipeQueries.ResultPage;
import dev.penstock.pipe.PipeSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes that read stores, whichever nodes hold their partitions. */
public record StoreRoutes(PipeSpace space) {
  private record Entry(
      String key,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String mapKey,
      int partition,
      JsonNode value) {
    static Entry of(PipeSpace.Entry<JsonNode> entry) {
      return new Entry(entry.key(), entry.mapKey().orElse(null), entry.partition(), entry.value());
    }
  }

  /**
   * The entries of one key. If the key holds a single value and not a map, {@code value} has it
   * too.
   */
  private record OneKey(
      String key,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode value,
      List<Entry> items,
      @Nullable String next,
      boolean stale) {}

  public void addTo(Routes routes) {
    routes.add(
        GET,
        "/api/stores",
        Audience.ADMIN,
        call -> call.reply(200, new Page<>(space.stores(), null)));
    routes.add(GET, "/api/stores/{store}", Audience.ADMIN, this::scan);
    routes.add(GET, "/api/stores/{store}/{key}", Audience.ADMIN, this::get);
  }

  private void scan(Call call) {
    String store = storeOf(call);
    String prefix = call.query("prefix").orElse("");
    call.reply(
        200,
        PipeQueries.run(
                call, () -> space.scan(store, prefix, PipeQueries.after(call), call.limit()))
            .map(page -> ResultPage.of(page, Entry::of)));
  }

  private void get(Call call) {
    String store = storeOf(call);
    String key = call.path("key");
    String after = PipeQueries.after(call);
    call.reply(
        200,
        PipeQueries.run(call, () -> space.get(store, key, after, call.limit()))
            .map(
                page -> {
                  if (page.items().isEmpty() && after.isEmpty()) {
                    throw new Problem(
                        404, "unknown-key", "The store " + store + " has no key '" + key + "'.");
                  }
                  return oneKey(key, ResultPage.of(page, Entry::of));
                }));
  }

  private static OneKey oneKey(String key, ResultPage<Entry> found) {
    List<Entry> entries = found.items();
    JsonNode value =
        entries.size() == 1 && entries.get(0).mapKey() == null ? entries.get(0).value() : null;
    return new OneKey(key, value, entries, found.next(), found.stale());
  }

  private String storeOf(Call call) {
    String name = call.path("store");
    if (space.stores().stream().noneMatch(store -> store.name().equals(name))) {
      throw new Problem(
          404,
          "unknown-store",
          "There is no store named '" + name + "'. /api/stores and 'penstock stores' list them.");
    }
    return name;
  }
}
