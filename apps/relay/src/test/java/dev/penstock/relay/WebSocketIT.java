package dev.penstock.relay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class WebSocketIT {
  private final TestRelay relay = TestRelay.open();
  private final String name = TestRelay.newName();

  @Test
  void subscriptionsComeAndGoByFrameAndHistoryRepeatsNothing() throws InterruptedException {
    relay.publishNumbers(name + "a", 1, 2);
    relay.publishNumbers(name + "b", 1, 1);
    try (Frames frames = new Frames(relay, "")) {
      frames.send("{'type':'subscribe','channels':['" + name + "a'],'last':1}");
      frames.send("{'type':'subscribe','pattern':'" + name + "*','last':5}");
      assertThat(frames.next("message").path("seq").asInt()).isEqualTo(2);
      assertThat(frames.next("subscribed").path("count").asInt()).isEqualTo(1);
      JsonNode added = frames.next("message");
      assertThat(added.path("channel").asText()).isEqualTo(name + "b");
      assertThat(added.has("cursor")).isFalse();
      assertThat(frames.next("subscribed").path("count").asInt()).isEqualTo(2);

      frames.send("{'type':'unsubscribe','patterns':['" + name + "*']}");
      assertThat(frames.next("unsubscribed").path("count").asInt()).isEqualTo(1);
      relay.publish(name + "b", "unheard");
      relay.publish(name + "a", "heard");
      assertThat(frames.next("message").path("data").asText()).isEqualTo("heard");
    }
  }

  @Test
  void aCursorResumesOnAnotherRelayAndALossIsAGap() throws InterruptedException {
    String channel = name + ".short";
    String cursor;
    try (Frames frames = new Frames(relay, "channel=" + channel)) {
      frames.next("subscribed");
      relay.publish(channel, 1);
      cursor = frames.next("message").path("cursor").asText();
    }
    TestRelay.guarded().publishNumbers(channel, 2, 5);
    try (Frames frames = new Frames(TestRelay.guarded(), "access_token=" + TestRelay.ADMIN_TOKEN)) {
      frames.send("{'type':'subscribe','channel':'" + channel + "','cursor':'" + cursor + "'}");
      assertThat(frames.next("gap").path("nextSeq").asInt()).isEqualTo(3);
      for (int seq = 3; seq <= 5; seq++) {
        assertThat(frames.next("message").path("seq").asInt()).isEqualTo(seq);
      }
      frames.next("subscribed");
      assertThat(frames.next("heartbeat").path("cursor").asText()).isNotEmpty();
    }
  }

  @Test
  void messagesOfEachLengthOfFrameArriveWhole() throws InterruptedException {
    try (Frames frames = new Frames(relay, "channel=" + name)) {
      frames.next("subscribed");
      List<String> texts = List.of("x", "x".repeat(60_000), "x".repeat(500_000));
      relay.publishTexts(name, texts);
      for (String text : texts) {
        assertThat(frames.next("message").path("data").asText()).isEqualTo(text);
      }
    }
  }

  @Test
  void aWrongFrameGetsAnErrorAndTheConnectionGoesOn() throws InterruptedException {
    try (Frames frames = new Frames(relay, "")) {
      for (String wrong :
          List.of(
              "hello",
              "null",
              "{'type':'shout'}",
              "{'type':'subscribe'}",
              "{'type':'subscribe','channels':[null]}",
              "{'type':'subscribe','channel':'a','last':-1}",
              "{'type':'subscribe','channel':'a','cursor':'42'}")) {
        frames.send(wrong);
        assertThat(frames.next("error").at("/problem/status").asInt()).isEqualTo(400);
      }
      frames.send("{'type':'subscribe','channel':'a'}");
      frames.next("subscribed");
    }
  }
}
