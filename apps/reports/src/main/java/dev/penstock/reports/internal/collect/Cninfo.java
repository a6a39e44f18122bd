package dev.penstock.reports.internal.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.RateLimiter;
import dev.penstock.node.Json;
import dev.penstock.schemas.reports.ReportFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Looks up annual reports on cninfo, the disclosure site of China's stock exchanges. It is not
 * thread-safe.
 */
public final class Cninfo {
  public static final String SITE = "https://www.cninfo.com.cn";
  public static final String FILES = "https://static.cninfo.com.cn";

  private static final int MAX_PAGES = 10;
  private static final int ATTEMPTS = 3;
  private static final long MAX_REPLY_BYTES = 20_000_000;
  private static final CharMatcher SLASH = CharMatcher.is('/');
  private static final Pattern NOT_THE_REPORT =
      Pattern.compile("摘要|英文|取消|半年|季度|H股|(?:公告|说明|意见|回复)$");
  private static final Pattern ANY_YEAR = Pattern.compile("20\\d\\d");

  private final String site;
  private final String files;
  private final RateLimiter rateLimiter = RateLimiter.create(2);
  private final Map<String, String> orgIdByCode = new HashMap<>();

  public Cninfo(String site, String files) {
    this.site = SLASH.trimTrailingFrom(site);
    this.files = SLASH.trimTrailingFrom(files);
  }

  /**
   * Finds the latest edition of a company's report for a year. The result has either its URL or the
   * reason why there is none.
   */
  public ReportFile find(String code, int year) {
    String name = "cninfo:" + code + "/" + year;
    try {
      return announcements(code, year + 1).stream()
          .filter(announcement -> announcement.path("secCode").asText(code).equals(code))
          .filter(announcement -> isReport(announcement.path("announcementTitle").asText(), year))
          .max(comparingLong(announcement -> announcement.path("announcementTime").asLong()))
          .map(report -> SLASH.trimLeadingFrom(report.path("adjunctUrl").asText()))
          .map(path -> new ReportFile(name, files + "/" + path, null, null))
          .orElseGet(() -> new ReportFile(name, null, null, "cninfo lists no such annual report"));
    } catch (IOException | IllegalArgumentException e) {
      return new ReportFile(name, null, null, "it cannot be looked up: " + BlockingHttp.reason(e));
    }
  }

  private static boolean isReport(String title, int year) {
    return !NOT_THE_REPORT.matcher(title).find()
        && (title.contains(String.valueOf(year)) || !ANY_YEAR.matcher(title).find());
  }

  private List<JsonNode> announcements(String code, int published) throws IOException {
    String query =
        "&pageSize=30&column=szse&tabName=fulltext&category=category_ndbg_szsh"
            + ("&stock=" + URLEncoder.encode(code + "," + orgId(code), UTF_8))
            + ("&seDate=" + published + "-01-01~" + published + "-12-31");
    List<JsonNode> announcements = new ArrayList<>();
    // The page count in cninfo's reply is rounded down, so the loop goes by hasMore.
    boolean more = true;
    for (int page = 1; more && page <= MAX_PAGES; page++) {
      String form = "pageNum=" + page + query;
      JsonNode reply =
          fetchJson(() -> BlockingHttp.post(site + "/new/hisAnnouncement/query", form));
      reply.path("announcements").forEach(announcements::add);
      more = reply.path("hasMore").asBoolean();
    }
    return announcements;
  }

  private String orgId(String code) throws IOException {
    if (orgIdByCode.isEmpty()) {
      for (JsonNode stock :
          fetchJson(() -> BlockingHttp.get(site + "/new/data/szse_stock.json")).path("stockList")) {
        orgIdByCode.put(stock.path("code").asText(), stock.path("orgId").asText());
      }
    }
    String orgId = orgIdByCode.get(code);
    if (orgId == null) {
      throw new IOException("cninfo lists no company with the code " + code);
    }
    return orgId;
  }

  private JsonNode fetchJson(HttpCall request) throws IOException {
    for (int attempt = 1; ; attempt++) {
      rateLimiter.acquire(attempt);
      try (InputStream body = request.send()) {
        return Json.mapper().readTree(ByteStreams.limit(body, MAX_REPLY_BYTES));
      } catch (IOException e) {
        if (attempt == ATTEMPTS) {
          throw e instanceof JsonProcessingException
              ? new IOException("the reply of " + site + " is not JSON", e)
              : e;
        }
      }
    }
  }

  private interface HttpCall {
    InputStream send() throws IOException;
  }
}
