package dev.penstock.news;

import static dev.penstock.news.support.TestItem.item;
import static dev.penstock.news.support.TestItem.items;
import static dev.penstock.news.support.TestItem.rss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.news.internal.feeds.FeedEdits;
import dev.penstock.news.support.NewsClient;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import dev.penstock.node.Main;
import dev.penstock.node.Problem;
import dev.penstock.testing.FeedServer;
import dev.penstock.testing.FeedServer.Page;
import dev.penstock.testing.Ports;
import dev.penstock.testing.Ran;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagingFeedsIT {
  @AutoClose private static final FeedServer server = new FeedServer();

  private final NewsClient service = NewsClient.shared();
  private final ApiClient api = service.api();
  private final Page page = server.page().serves(rss(item(1)));
  private final String id = FeedEdits.idOf(page.url());
  @TempDir private Path folder;

  @Test
  void anAddedFeedsItemsCarryItsTopicAndLabels() throws IOException {
    service.add(Map.of("url", page.url(), "topic", "Tech News", "labels", Map.of("desk", "a")));

    JsonNode item = service.awaitItems("feed." + id, 1).get(0);

    assertThat(item)
        .isEqualTo(
            Json.mapper()
                .readTree(
                    """
                    {"id": %s, "guid": "guid-1", "title": "item 1", "link": "https://news.example/1",
                     "summary": "text 1", "content": "text 1", "author": null,
                     "published": "2020-01-01T01:00:00Z", "updated": null, "categories": [],
                     "enclosures": [], "truncated": false, "topic": "tech-news", "firstSeen": %s,
                     "feed": {"id": "%s", "url": "%s", "title": "Test feed", "labels": {"desk": "a"}},
                     "backfill": true, "revision": 1, "language": null, "image": null}
                    """
                        .formatted(item.get("id"), item.get("firstSeen"), id, page.url())));
    assertThat(service.awaitItems("news.tech-news", 1)).contains(item);
    assertThat(page.lastRequest().header("User-Agent"))
        .matches("Penstock/[\\d.]+ \\(feed reader; \\+ops@example.com\\)");
    assertThat(text("/metrics"))
        .containsPattern("penstock_news_polls_total\\{outcome=\"changed\"} [1-9]")
        .containsPattern("penstock_news_items_total\\{kind=\"backfill\"} [1-9]");
  }

  @Test
  void addingIsSafeToRepeatAlsoWithTheUrlThatTheFeedMovedTo() {
    Page old = server.page().answers(301, "Location", page.url());
    String first = service.add(Map.of("url", old.url()));
    NewsClient.eventually()
        .until(
            () ->
                !api.get("/api/feeds?url=" + ApiClient.encode(page.url())).get("items").isEmpty());

    assertThat(service.add(Map.of("url", old.url()))).isEqualTo(first);
    assertThat(service.add(Map.of("url", page.url()))).isEqualTo(first);
    assertThat(page.requests()).hasSize(1);
  }

  @Test
  void aTakenDownItemIsNotPublishedAgain() {
    service.add(Map.of("url", page.url()));
    String itemId = service.awaitItems("feed." + id, 1).get(0).get("id").asText();

    NewsItems.takeDown(NewsClient.sharedNode(), id, itemId).join();
    page.serves(rss(item(2), item(1).withTitle("edited")));
    service.refresh(id);

    assertThat(service.awaitItems("feed." + id, 2))
        .extracting(item -> item.get("title").asText())
        .containsExactly("item 1", "item 2");
  }

  @Test
  void secretsAreShownNowhere() throws IOException {
    service.add(
        Map.of(
            "url", page.url().replace("//", "//ann:hunter2@"),
            "headers", Map.of("X-Key", "hunter2")));
    service.awaitItems("feed." + id, 1);

    assertThat(page.lastRequest().header("Authorization")).isEqualTo("Basic YW5uOmh1bnRlcjI=");
    for (String path :
        List.of(
            "/api/feeds/" + id,
            "/api/opml",
            "/api/channels/feed." + id,
            "/api/stores/news.feed-state/" + id)) {
      assertThat(text(path)).contains(page.url()).doesNotContain("hunter2", "YW5uOmh1bnRlcjI");
    }
  }

  @Test
  void aChangeKeepsWhatItDoesNotNameAndNullClears() throws IOException {
    service.add(Map.of("url", page.url(), "topic", "science", "maxInterval", "2h"));
    Page other = server.page().serves(rss(item(2), item(1)));

    JsonNode changed =
        api.send(
            "PATCH",
            "/api/feeds/" + id,
            Json.mapper()
                .readTree("{\"url\": \"%s\", \"maxInterval\": null}".formatted(other.url())));

    assertThat(changed.get("id").asText()).isEqualTo(id);
    assertThat(changed.get("topic").asText()).isEqualTo("science");
    assertThat(changed.get("maxInterval").isNull()).isTrue();
    assertThat(service.awaitItems("feed." + id, 2)).hasSize(2);
  }

  @Test
  void addingAgainSaysWhatChangedAndShowsNoSecret() {
    service.feeds("add", page.url(), "--topic=tech", "--label=desk=a", "--label=tier=1");
    String named = page.url() + " (feed." + id + "): ";

    assertThat(service.feeds("add", page.url().replace("http:", "feed:"), "--topic=Tech").out())
        .isEqualToIgnoringNewLines("Already had " + named + "nothing changed");
    assertThat(
            service
                .feeds("add", page.url(), "--topic=C#", "--label=desk=a", "--header=X-Key=hunter2")
                .out())
        .isEqualToIgnoringNewLines(
            "Changed "
                + named
                + "headers.X-Key set to \"(hidden)\"; labels.tier removed (was \"1\");"
                + " topic from \"tech\" to \"csharp\"");
    JsonNode again =
        api.send("POST", "/api/feeds", Map.of("url", page.url().replace("http:", "feed:")));
    assertThat(again.get("id").asText()).isEqualTo(id);
    assertThat(api.send("PATCH", "/api/feeds/" + id, again).get("created").asBoolean()).isFalse();
  }

  @Test
  void editChangesSingleLabelsAndAPlainPatchReplacesThemAll() {
    service.feeds("add", page.url(), "--topic=a", "--label=kept=1", "--label=old=2");
    String moved = server.page().url();

    Ran edited =
        service.feeds(
            "edit",
            page.url(),
            "--label=new=3",
            "--remove-label=old",
            "--clear=topic",
            "--charset=cp1251",
            "--url=" + moved);

    assertThat(edited.out()).contains("labels.new set to \"3\"", "topic removed");
    JsonNode feed = api.get("/api/feeds?url=" + ApiClient.encode(moved)).at("/items/0");
    assertThat(feed.get("labels")).isEqualTo(json(Map.of("kept", "1", "new", "3")));
    assertThat(feed.get("charset").asText()).isEqualTo("windows-1251");
    assertThat(service.feeds("edit", id).err()).contains("Name a setting");

    api.send("PATCH", "/api/feeds/" + id, Map.of("labels", Map.of("only", "x".repeat(4_000))));
    assertThat(service.feed(id).get("labels").fieldNames()).toIterable().containsExactly("only");
    assertThat(service.feeds("edit", id, "--label=more=" + "x".repeat(100)).err())
        .contains("too many labels");
  }

  @Test
  void eachOfManyConcurrentEditsIsSeenByTheNextRead() {
    api.send("POST", "/api/feeds", Map.of("url", page.url(), "paused", true));

    IntStream.range(0, 8)
        .mapToObj(
            n ->
                CompletableFuture.supplyAsync(
                    () -> {
                      service.feeds("edit", id, "--label=" + id + n + "=x");
                      return api.get("/api/feeds?label=" + id + n + ":x").get("total").asInt();
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(total -> assertThat(total.join()).isOne());
  }

  @Test
  void aFilterFindsWhatWasMeantOrSaysThatItWasIgnored() {
    service.add(Map.of("url", page.url(), "title", "Own " + id, "labels", Map.of("of", id)));
    service.awaitItems("feed." + id, 1);

    for (String filter : List.of("q=own+" + id, "label=of=" + id + "&status=paused&status=ok")) {
      JsonNode found = api.get("/api/feeds?" + filter);
      assertThat(found.path("items").findValuesAsText("ownTitle")).containsExactly("Own " + id);
      assertThat(found.hasNonNull("warning")).isFalse();
    }
    assertThat(api.get("/api/feeds?labels=of").path("warning").asText()).contains("'labels'");
    assertThat(api.get("/api/feeds?topic=a&topic=b").path("warning").asText())
        .contains("only its first");
    assertThat(service.feeds("list", "--topic", "a,b").err()).contains("read as 'a-b'");
  }

  @Test
  void aListIsFilteredByLabelAndSilenceAndSorted() {
    for (String title : List.of("b", "C", "a")) {
      Map<String, String> labels = Map.of(id, title.equals("a") ? "x:y" : "z");
      api.send(
          "POST",
          "/api/feeds",
          Map.of(
              "url", page.url() + "?" + title, "title", title, "labels", labels, "paused", true));
    }

    Ran first = service.feeds("list", "--label=" + id, "--sort=-title", "--limit=2");

    assertThat(first.out().lines())
        .hasSize(3)
        .map(row -> row.substring(row.length() - 1))
        .endsWith("C", "b");
    assertThat(first.err()).contains("first 2 of 3");
    assertThat(service.feeds("list", "--label=" + id + "=x:y", "--json").out()).hasLineCount(1);
    assertThat(service.feeds("list", "--label=" + id, "--silent-for=1ms").out()).hasLineCount(4);
    assertThat(service.feeds("list", "--label=" + id, "--silent-for=3d").err())
        .contains("No feed matches");
    String byUrl = "/api/feeds?url=" + ApiClient.encode(page.url() + "?a");
    assertThat(api.get(byUrl + "&status=paused").get("total").asInt()).isOne();
    assertThat(api.get(byUrl + "&status=ok").get("total").asInt()).isZero();
  }

  @Test
  void anImportSaysWhatItChangedAlsoInAFeedThatHasMoved() throws IOException {
    String moved = server.page().url();
    api.send("POST", "/api/feeds", Map.of("url", page.url(), "topic", "old", "paused", true));
    api.send("PATCH", "/api/feeds/" + id, Map.of("url", moved));
    Path file = Files.writeString(folder.resolve("in.csv"), "url,topic\n" + moved + ",New\n");

    assertThat(service.feeds("import", file.toString()).out().lines())
        .containsExactly(
            "Changed " + moved + ": topic from \"old\" to \"new\"",
            "Imported 1 feed. Already there: 1, of which 1 changed.");
    assertThat(service.feed(id).get("topic").asText()).isEqualTo("new");
  }

  @Test
  void aFeedThatIsListedUnderItsOldAndItsNewUrlIsMerged() throws IOException {
    String moved = server.page().url();
    api.send("POST", "/api/feeds", Map.of("url", page.url(), "paused", true));
    api.send("PATCH", "/api/feeds/" + id, Map.of("url", moved));
    Path file =
        Files.writeString(
            folder.resolve("in.jsonl"),
            """
            # The node is not sent this line.
            {"url": "%s", "topic": "first", "labels": {"a": "1"}}
            {"url": "%s", "topic": "second", "labels": {"b": "2"}}
            """
                .formatted(page.url(), moved));

    Ran imported = service.feeds("import", file.toString());

    assertThat(imported.out()).contains("Imported 1 feed. Already there: 1, of which 1 changed.");
    assertThat(imported.err()).contains("Line 3 of", "another address of " + page.url(), "topic");
    assertThat(service.feed(id).get("topic").asText()).isEqualTo("first");
    assertThat(service.feed(id).get("labels").fieldNames()).toIterable().containsOnly("a", "b");
    assertThat(service.feeds("import", file.toString()).out()).contains("of which 0 changed");
  }

  @Test
  void thePublishersTitleInAListDoesNotBecomeTheUsersOwn() throws IOException {
    service.add(Map.of("url", page.url()));
    service.awaitItems("feed." + id, 1);
    String title = service.feed(id).get("title").asText();
    Path file =
        Files.writeString(folder.resolve("in.csv"), "url,title\n" + page.url() + "," + title);

    assertThat(service.feeds("import", file.toString()).out()).contains("of which 0 changed");
    assertThat(service.feed(id).hasNonNull("ownTitle")).isFalse();
  }

  @Test
  void mistakesAreNamed() {
    service.add(Map.of("url", page.url()));
    String other = service.add(Map.of("url", server.page().url()));

    assertRefused("POST", "", Map.of(), 400, "url is missing");
    assertRefused("POST", "", Map.of("url", "gopher://x"), 400, "not an http or https URL");
    assertRefused("POST", "", Map.of("url", page.url(), "topc", "a"), 400, "Wrong topc");
    assertRefused("PATCH", "/" + other, Map.of("url", page.url()), 409, id);
    assertRefused("PATCH", "/nothing", Map.of(), 404, "no feed");
    assertRefused("GET", "?after=~~~", null, 400, "'after' must be");
    assertRefused("GET", "?after=abc", null, 400, "'after' must be");
    assertRefused("GET", "?sort=nextPoll", null, 400, "use one of id, url");
    assertRefused("GET", "?silentFor=3", null, 400, "not a duration");
    assertRefused("PATCH", "/" + id, Map.of("charset", "latin-99"), 400, "not a known character");
    assertRefused("POST", "/nothing/refresh", Map.of(), 404, "no feed");
  }

  @Test
  void theCommandsAddPauseResumeRefreshAndRemove() {
    assertThat(service.feeds("add", page.url(), "--topic", "world").out())
        .isEqualToIgnoringNewLines("Added " + page.url() + " (feed." + id + ")");
    service.awaitItems("feed." + id, 1);
    assertThat(service.feeds("list").out())
        .containsPattern(id + " +ok +in \\d+m +world +" + page.url() + " +Test feed");

    service.feeds("pause", page.url());
    assertThat(service.feed(id).get("status").asText()).isEqualTo("paused");
    page.serves(rss(items(1, 2)));
    service.feeds("resume", id);
    service.awaitItems("feed." + id, 2);
    page.serves(rss(items(1, 3)));
    service.feeds("refresh", "feed." + id);
    service.awaitItems("feed." + id, 3);

    Ran removed = service.feeds("remove", server.page().url(), page.url());
    assertThat(removed.status()).isOne();
    assertThat(removed.err()).contains("No feed has this URL");
    assertThat(service.feeds("list").out()).doesNotContain(id);
  }

  @Test
  void oneCommandShowsWhichFeedsFailWhyAndWhenTheyAreTriedNext() {
    service.add(Map.of("url", page.url()));
    String missing = service.add(Map.of("url", server.page().url()));

    assertThat(service.feeds("list", "--failing").out())
        .containsPattern(missing + " +failing +in \\d+m .* HTTP 404 Not Found")
        .doesNotContain(id);
  }

  @Test
  void opmlGoesInAndComesOutWithItsFoldersAndBadEntriesAreNamed() throws IOException {
    String second = server.page().url();
    Path file = folder.resolve("in.opml");
    Files.writeString(
        file,
        """
        <opml><body>
        <outline text="科技 新闻"><outline text="A &amp; B" xmlUrl="%s"/></outline>
        <outline text="Broken" xmlUrl="http://127.0.0.1:99999/"/>
        <outline text="Loose" xmlUrl="%s"/>
        </body></opml>
        """
            .formatted(page.url(), second));

    Ran imported = service.feeds("import", file.toString());

    assertThat(imported.status()).isZero();
    assertThat(imported.out()).startsWith("Imported 2 feeds and skipped 1.");
    assertThat(imported.err()).contains("line 3", "port");
    assertThat(service.awaitItems("news.科技-新闻", 1)).hasSize(1);
    assertThat(service.feeds("export").out())
        .containsPattern("<outline text=\"科技-新闻\".*\\s+<outline .*\"A &amp; B\".*" + page.url())
        .contains(second);
  }

  @Test
  void exportedJsonLinesBringAFeedsSettingsBack() throws IOException {
    service.add(Map.of("url", page.url(), "topic", "kept", "maxInterval", "3h", "backfill", 2));
    Path file = folder.resolve("feeds.jsonl");
    Files.write(
        file, service.feeds("export", "--json").out().lines().filter(l -> l.contains(id)).toList());
    service.feeds("remove", id);

    service.feeds("import", file.toString());

    assertThat(service.feed(id).toString())
        .contains("\"topic\":\"kept\"", "\"maxInterval\":\"3h\"", "\"backfill\":2");
  }

  @Test
  void aLongListIsImportedWholeAndReadBackByPages() throws IOException {
    Path file = folder.resolve("long.jsonl");
    Files.writeString(
        file,
        IntStream.range(0, 1_100)
            .mapToObj(
                n ->
                    Json.write(
                        Map.of("url", page.url() + "?" + n, "topic", "long", "paused", true)))
            .collect(joining("\n")));

    assertThat(service.feeds("import", file.toString(), "--backfill", "0").status()).isZero();

    assertThat(text("/api/opml").lines().filter(line -> line.contains(page.url() + "?")))
        .hasSize(1_100);
    JsonNode first = api.get("/api/feeds?topic=long&limit=300");
    assertThat(first.get("items")).hasSize(300);
    assertThat(first.get("total").asInt()).isEqualTo(1_100);
    List<JsonNode> listed = new ArrayList<>();
    api.forEach("/api/feeds?topic=long&status=paused&limit=300", listed::add);
    assertThat(listed)
        .hasSize(1_100)
        .doesNotHaveDuplicates()
        .allMatch(feed -> feed.get("backfill").isInt());
    assertThat(page.requests()).isEmpty();
  }

  @Test
  void aLongImportThatStopsSaysThatItIsNotComplete() throws IOException {
    Path file =
        Files.write(
            folder.resolve("long.txt"),
            IntStream.range(0, 5_001).mapToObj(n -> page.url() + "?" + n).toList());

    Ran stopped = service.feeds("import", file.toString(), "--backfill=-1");

    assertThat(stopped.status()).isOne();
    assertThat(stopped.err()).contains("stopped after 0 of 5001 feeds", "backfill");
  }

  @Test
  void aListThatCannotBeReadStopsRunWithOneLine() throws IOException {
    Path page = Files.writeString(folder.resolve("page.html"), "<html><body>Sign in</body></html>");

    for (Path file : List.of(folder.resolve("missing.opml"), folder, page)) {
      StringWriter err = new StringWriter();
      String[] line = {
        "run",
        "--data=" + folder.resolve("data"),
        "--http-port=0",
        "--resp-port=0",
        "--kafka-port=" + Ports.free(),
        file.toString()
      };
      assertThat(Main.run(line, new StringWriter(), err)).isOne();
      assertThat(err.toString()).hasLineCount(1).contains("Cannot read the feed list " + file);
    }
  }

  private void assertRefused(String method, String path, Object body, int status, String reason) {
    assertThatExceptionOfType(Problem.class)
        .isThrownBy(() -> api.send(method, "/api/feeds" + path, body))
        .withMessageContaining(reason)
        .extracting(Problem::status)
        .isEqualTo(status);
  }

  private static JsonNode json(Object value) {
    return Json.mapper().valueToTree(value);
  }

  private String text(String path) throws IOException {
    try (InputStream body = api.open(api.request(path).build())) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
