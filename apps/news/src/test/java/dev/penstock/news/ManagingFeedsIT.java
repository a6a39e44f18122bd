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
import dev.penstock.news.support.FeedServer;
import dev.penstock.news.support.FeedServer.Page;
import dev.penstock.news.support.NewsClient;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import dev.penstock.node.Main;
import dev.penstock.node.Problem;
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
                     "backfill": true, "revision": 1}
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
  void mistakesAreNamed() {
    service.add(Map.of("url", page.url()));
    String other = service.add(Map.of("url", server.page().url()));

    assertRefused("POST", "", Map.of(), 400, "url is missing");
    assertRefused("POST", "", Map.of("url", "gopher://x"), 400, "not an http or https URL");
    assertRefused("POST", "", Map.of("url", page.url(), "topc", "a"), 400, "Wrong topc");
    assertRefused("PATCH", "/" + other, Map.of("url", page.url()), 409, id);
    assertRefused("PATCH", "/nothing", Map.of(), 404, "no feed");
    assertRefused("GET", "?after=~~~", null, 400, "'after' must be");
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

    List<JsonNode> listed = new ArrayList<>();
    api.forEach("/api/feeds?topic=long&status=paused&limit=300", listed::add);
    assertThat(listed)
        .hasSize(1_100)
        .doesNotHaveDuplicates()
        .allMatch(feed -> feed.get("backfill").isInt());
    assertThat(page.requests()).isEmpty();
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

  private String text(String path) throws IOException {
    try (InputStream body = api.open(api.request(path).build())) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
