package dev.penstock.bench.faults;

import java.util.ArrayList;
import java.util.List;

/** What the users of a cluster did and saw. Thread-safe. */
final class History {
  /** One message that a subscriber got. */
  record Delivery(String channel, long seq, String id) {}

  /**
   * A message that a channel must carry: an item that was posted, or a publish that was
   * acknowledged.
   */
  record Promise(String channel, String id) {}

  /** How a job ended. */
  record Answer(int n, String status, String result) {}

  /** The whole of it at one moment. */
  record Snapshot(List<Promise> promises, List<List<Delivery>> subscribers, List<Answer> answers) {}

  private final List<Promise> promises = new ArrayList<>();
  private final List<List<Delivery>> subscribers = new ArrayList<>();
  private final List<Answer> answers = new ArrayList<>();

  synchronized void promised(String channel, String id) {
    promises.add(new Promise(channel, id));
  }

  synchronized int newSubscriber() {
    subscribers.add(new ArrayList<>());
    return subscribers.size() - 1;
  }

  synchronized void delivered(int subscriber, Delivery delivery) {
    subscribers.get(subscriber).add(delivery);
  }

  synchronized void answered(Answer answer) {
    answers.add(answer);
  }

  synchronized Snapshot snapshot() {
    return new Snapshot(
        List.copyOf(promises),
        subscribers.stream().map(List::copyOf).toList(),
        List.copyOf(answers));
  }
}
