package dev.penstock.news.internal.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.Json;
import dev.penstock.schemas.news.FeedSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                                          | a JSON object
          {"url": null}                               | wrong url
          {"topic": "!!"}                             | a letter or a digit
          {"topic": ["a"]}                            | a single value
          {"labels": ["a"]}                           | must be an object
          {"headers": {"X": "a\\r\\nY: b"}}           | HTTP forbids
          {"headers": {"Host": "a"}}                  | Host cannot be set
          {"maxInterval": 60}                         | not a duration
          {"maxInterval": "0s"}                       | not between 10ms and 365d
          {"minInterval": "2h", "maxInterval": "1h"}  | longer than the maxInterval
          {"backfill": -1}                            | from 0 to 10000
          {"paused": "yes"}                           | true or false
          """)
  void aWrongFieldIsNamed(String json, String reason) throws JsonProcessingException {
    JsonNode fields = Json.mapper().readTree(json);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> FeedFields.toChange(fields))
        .withMessageContaining(reason);
  }

  @Test
  void labelsHaveALimit() {
    JsonNode fields = Json.mapper().valueToTree(Map.of("labels", Map.of("a", "x".repeat(5_000))));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> FeedFields.toChange(fields))
        .withMessageContaining("4096 characters");
  }

  @Test
  void whatTheApiOnlyShowsIsIgnored() {
    assertThat(FeedFields.toChange(Json.mapper().valueToTree(Map.of("id", "a", "status", "ok"))))
        .isEqualTo(new FeedSettings());
  }
}
