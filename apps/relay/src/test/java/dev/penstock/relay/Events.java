package dev.penstock.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.node.ApiClient;
import dev.penstock.node.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** Reads an open stream of server-sent events. */
final class Events implements AutoCloseable {
  /** The lines of one event. The list is empty at the end of the stream. */
  record Block(List<String> lines) {
    String field(String name) {
      List<String> values = lines.stream().filter(line -> line.startsWith(name + ": ")).toList();
      assertThat(values).hasSizeLessThan(2);
      return values.isEmpty() ? null : values.get(0).substring(name.length() + 2);
    }

    JsonNode json() {
      return Events.json(field("data"));
    }

    long seq() {
      return json().path("seq").asLong();
    }
  }

  private final BlockingQueue<Block> blocks = new LinkedBlockingQueue<>();
  private final InputStream body;

  Events(ApiClient api, HttpRequest.Builder request) {
    body = api.open(request.build());
    Thread reader = new Thread(this::read);
    reader.setDaemon(true);
    reader.start();
  }

  static JsonNode json(String text) {
    try {
      return Json.mapper().readTree(text);
    } catch (IOException e) {
      throw new AssertionError("Not JSON: " + text, e);
    }
  }

  Block block() {
    try {
      Block block = blocks.poll(TestRelay.PATIENCE.toSeconds(), SECONDS);
      assertThat(block).as("the next event").isNotNull();
      return block;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the next event that has data. */
  Block next() {
    return Stream.generate(this::openBlock).filter(b -> b.field("data") != null).findFirst().get();
  }

  List<Long> seqs(int count) {
    return Stream.generate(this::next).limit(count).map(Block::seq).toList();
  }

  /** Returns the events that come before the stream is live. */
  List<Block> history() {
    return Stream.generate(this::openBlock)
        .takeWhile(block -> !block.lines().contains(": live"))
        .filter(block -> block.field("data") != null)
        .toList();
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  private Block openBlock() {
    Block block = block();
    assertThat(block.lines()).as("the stream is open").isNotEmpty();
    return block;
  }

  private void read() {
    try (BufferedReader text = new BufferedReader(new InputStreamReader(body, UTF_8))) {
      List<String> lines = new ArrayList<>();
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (line.isEmpty()) {
          blocks.add(new Block(lines));
          lines = new ArrayList<>();
        } else {
          lines.add(line);
        }
      }
    } catch (IOException closed) {
      // A broken connection counts as the end of the stream.
    }
    blocks.add(new Block(List.of()));
  }
}
