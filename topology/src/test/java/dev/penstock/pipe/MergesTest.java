package dev.penstock.pipe;

import static dev.penstock.pipe.Fixtures.IN;
import static dev.penstock.pipe.Fixtures.LONG;
import static dev.penstock.pipe.Fixtures.OUT;
import static dev.penstock.pipe.Fixtures.TEXT;
import static dev.penstock.pipe.Fixtures.failing;
import static dev.penstock.pipe.Fixtures.jobTester;
import static dev.penstock.pipe.Fixtures.output;
import static dev.penstock.pipe.Fixtures.run;
import static dev.penstock.pipe.Fixtures.stored;
import static dev.penstock.pipe.Fixtures.tester;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.pipe.testkit.PipelineTester;
import dev.penstock.pipe.testkit.Received;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergesTest {
  private static final Duration DEADLINE = ofMinutes(5);
  private static final Merge<String, List<String>> ALL =
      Merge.<String>collecting().whenComplete().orAfter(DEADLINE);

  private final AtomicBoolean broken = new AtomicBoolean(true);
  private final Map<String, CompletableFuture<String>> slow = new HashMap<>();

  @Test
  void nestedSplitsMergeInTheirOwnOrderAcrossSets() {
    try (PipelineTester t = jobTester(this::linesOfWords)) {
      String id = t.submit("p", "?a b;;c");
      slow.get("?a").complete("a");
      t.settle();

      assertThat(t.job("p", id, String.class).result()).contains("[[a, b], [], [c]]");
      for (String store :
          List.of("line.merges", "line.parts", "text.merges", "text.parts", "words.splits")) {
        assertThat(stored(t, store)).as(store).isEmpty();
      }
    }
  }

  @Test
  void anOuterSplitWithNoPartsIsNotTakenForAnEmptyInnerOne() {
    try (PipelineTester t =
        jobTester(
            flow ->
                words(flow.split("lines", text -> Stream.<String>empty()).storedAs(TEXT))
                    .merge("line", ALL)
                    .map("show-line", List::toString)
                    .storedAs(TEXT)
                    .merge("text", ALL)
                    .map("show", List::toString))) {
      assertThat(run(t, "anything").result()).contains("[]");
    }
  }

  @Test
  void filteredPartsReportAndAreNotMissing() {
    try (PipelineTester t = jobTester(this::linesOfWords)) {
      Job<String> job = run(t, "a -b;#skipped line;-c");

      assertThat(job.status()).isEqualTo(Job.Status.DONE);
      assertThat(job.result()).contains("[[a], []]");
    }
  }

  @Test
  void aFailedPartMakesTheJobPartialWithoutWaiting() {
    try (PipelineTester t = jobTester(this::linesOfWords)) {
      Job<String> job = run(t, "a !b;c");

      assertThat(job.status()).isEqualTo(Job.Status.PARTIAL);
      assertThat(job.result()).contains("[[a], [c]]");
    }
  }

  @Test
  void aPartThatIsReplayedInTimeMakesTheResultWhole() {
    try (PipelineTester t = jobTester(this::linesOfWords)) {
      String id = t.submit("p", "!a ?b");
      t.replay(DeadLetters.Selection.all());
      broken.set(false);
      t.replay(DeadLetters.Selection.all());
      assertThat(t.job("p", id, String.class).status()).isEqualTo(Job.Status.RUNNING);
      slow.get("?b").complete("b");
      t.settle();

      assertThat(t.job("p", id, String.class))
          .isEqualTo(new Job<>(id, Job.Status.DONE, Optional.of("[[!a, b]]"), Optional.empty(), 0));
    }
  }

  @Test
  void aDeadlineFiresWithNoInputAndALaterPartIsADeadLetter() {
    try (PipelineTester t =
        tester(flow -> words(flow).merge("line", ALL).map("show", List::toString))) {
      t.send(IN, "k", "a ?b c");
      t.restart();
      t.advance(DEADLINE.minusMillis(1));
      assertThat(output(t)).isEmpty();

      t.advance(ofMillis(1));
      Received<String> result = t.read(OUT).get(0);
      assertThat(result.key()).isEqualTo("k");
      assertThat(result.value()).isEqualTo("[a, c]");
      assertThat(result.header("penstock.merge.reason")).contains("deadline");
      assertThat(result.header("penstock.merge.missing")).contains("1");
      assertThat(result.header("penstock.partial")).contains("true");

      slow.get("?b").complete("b");
      t.advance(ofDays(2));
      assertThat(output(t)).isEmpty();
      assertThat(t.deadLetters())
          .singleElement()
          .extracting(DeadLetter::cause)
          .asString()
          .contains("late");
    }
  }

  @Test
  void aPartThatBecomesSeveralValuesIsCompleteWhenAllOfThemHaveCome() {
    try (PipelineTester t =
        jobTester(
            flow ->
                flow.split("lines", text -> Arrays.stream(text.split(";")))
                    .flatMap("words", line -> List.of(line.split(" ")))
                    .storedAs(TEXT)
                    .ioAsync("look-up", CallPolicy.unordered(ofHours(1)), this::lookUp)
                    .storedAs(TEXT)
                    .merge("all", ALL)
                    .map("show", List::toString))) {
      String id = t.submit("p", "a b ?c;d");
      assertThat(t.job("p", id, String.class).status()).isEqualTo(Job.Status.RUNNING);
      slow.get("?c").complete("c");
      t.settle();

      assertThat(t.job("p", id, String.class).result()).contains("[a, b, c, d]");
    }
  }

  @Test
  void theTwoWaysOfABranchCanEachHaveAMerge() {
    Pipeline p = Pipeline.named("p");
    Flow.Branches<String> ways =
        words(p.from("source", IN)).branch("short", word -> word.length() == 1);
    ways.matching().merge("shorts", ALL).map("show-shorts", List::toString).to(OUT);
    ways.others().merge("longs", ALL).map("show-longs", List::toString).to(OUT);
    try (PipelineTester t = PipelineTester.of(p)) {
      t.send(IN, "k", "a bb c");

      assertThat(output(t)).containsExactlyInAnyOrder("[a, c]", "[bb]");
    }
  }

  @Test
  void recordsOfNoSplitMergeByKeyUpToTheCountThatTheyName() {
    Merge<String, List<String>> order =
        Merge.<String>collecting().whenCount(Long::parseLong).orAfter(DEADLINE);
    try (PipelineTester t =
        tester(
            flow ->
                flow.merge("order", order)
                    .mapWithInfo(
                        "show",
                        (lines, info) -> info.key() + " " + info.mergeOutcome().orElseThrow()))) {
      t.send(IN, "a", "2");
      t.send(IN, "b", "5");
      t.send(IN, "a", "2");
      t.send(IN, "a", "2");
      t.advance(DEADLINE);

      assertThat(output(t))
          .containsExactly(
              "a " + new MergeOutcome(MergeOutcome.Reason.COUNT, 2, 0, false),
              "b " + new MergeOutcome(MergeOutcome.Reason.DEADLINE, 1, 4, true));
      assertThat(t.deadLetters()).extracting(DeadLetter::key).containsExactly("a");
    }
  }

  @Test
  void aMergeThatStartsOverMakesBatchesByItsPredicate() {
    Merge<String, String> batch =
        Merge.reducing("", String::concat)
            .when(text -> text.length() >= 3)
            .orAfter(DEADLINE)
            .thenStartOver();
    try (PipelineTester t =
        tester(
            flow ->
                flow.flatMap("letters", v -> List.of(v.split("")))
                    .storedAs(TEXT)
                    .merge("batch", batch))) {
      t.send(IN, "k", "abcdefg");
      t.advance(DEADLINE);

      assertThat(output(t)).containsExactly("abc", "def", "g");
    }
  }

  @Test
  void aWindowClosesAfterItsGraceWithNoFurtherInput() {
    Merge<String, Long> count =
        Merge.<String, Long>folding(LONG, () -> 0L, (n, v) -> n + 1)
            .perWindow(ofMinutes(1), ofSeconds(10));
    try (PipelineTester t =
        tester(flow -> flow.merge("count", count).map("show", String::valueOf))) {
      Instant start = t.now();
      t.send(IN, "k", "a");
      t.advance(ofSeconds(59));
      t.send(IN, "k", "b");
      t.advance(ofSeconds(10));
      t.send(IN, "k", "c");
      assertThat(output(t)).isEmpty();

      t.advance(ofMinutes(2));
      assertThat(t.read(OUT))
          .extracting(Received::value, Received::timestamp)
          .containsExactly(tuple("2", start), tuple("1", start.plusSeconds(60)));
    }
  }

  @Test
  void aFailureAfterTheMergeKeepsItsPartsForTheReplay() {
    try (PipelineTester t =
        jobTester(
            flow ->
                words(flow).merge("line", ALL).map("show", all -> failing("!" + all, broken)))) {
      String id = t.submit("p", "a b");
      assertThat(t.job("p", id, String.class).status()).isEqualTo(Job.Status.FAILED);
      broken.set(false);
      t.replay(DeadLetters.Selection.all());

      assertThat(t.job("p", id, String.class).result()).contains("![a, b]");
      assertThat(stored(t, "line.parts")).isEmpty();
    }
  }

  @Test
  void aSplitThatFailsMidwayReportsWhatItHasSent() {
    try (PipelineTester t =
        jobTester(
            flow ->
                flow.split(
                        "words",
                        line -> Arrays.stream(line.split(" ")).map(word -> failing(word, broken)))
                    .storedAs(TEXT)
                    .merge("line", ALL)
                    .map("show", List::toString))) {
      assertThat(run(t, "a b !c d"))
          .extracting(Job::status, Job::result)
          .containsExactly(Job.Status.PARTIAL, Optional.of("[a, b]"));

      String id = t.submit("p", "!a b");
      assertThat(t.job("p", id, String.class).status()).isEqualTo(Job.Status.FAILED);
      broken.set(false);
      t.replay(DeadLetters.Selection.all());
      assertThat(t.job("p", id, String.class).result()).contains("[!a, b]");
    }
  }

  @Test
  void aSplitWaitsForAFullPipeAndResumesFromItsCursorAfterACrash() {
    CompletableFuture<String> open = new CompletableFuture<>();
    try (PipelineTester t =
        jobTester(
            flow ->
                flow.split("numbers", n -> LongStream.rangeClosed(1, Long.parseLong(n)).boxed())
                    .storedAs(LONG)
                    .ioAsync(
                        "wait",
                        CallPolicy.<Long>unordered(ofHours(1)).maxPending(10, 1 << 20),
                        (n, call) -> open.thenApply(go -> n))
                    .storedAs(LONG)
                    .merge("sum", Merge.reducing(0L, Long::sum).whenComplete().orAfter(DEADLINE))
                    .map("show", String::valueOf))) {
      String id = t.submit("p", "2000");
      assertThat(stored(t, "wait.pending")).hasSizeLessThan(300);
      t.restart();
      open.complete("go");
      t.settle();

      assertThat(t.job("p", id, String.class).result()).contains("2001000");
    }
  }

  @Test
  void aJobThatIsFilteredOutIsDoneAndEveryResultExpires() {
    try (PipelineTester t =
        jobTester(
            flow ->
                flow.flatMap("words", v -> List.of(v.split(" ")))
                    .filter("long", word -> word.length() > 1))) {
      assertThat(run(t, "a bb").result()).contains("bb");
      Job<String> none = run(t, "a b c");
      assertThat(none)
          .extracting(Job::status, Job::result)
          .containsExactly(Job.Status.DONE, Optional.empty());

      t.advance(ofDays(1));
      assertThat(stored(t, "jobs.jobs")).isEmpty();
      assertThatThrownBy(() -> t.job("p", none.id(), String.class))
          .isInstanceOf(NoSuchElementException.class);
    }
  }

  /** A line that starts with # is dropped. */
  private Flow<String> linesOfWords(Flow<String> texts) {
    Flow<String> lines =
        texts
            .split("lines", text -> Arrays.stream(text.split(";", -1)))
            .filter("comments", line -> !line.startsWith("#"));
    return words(lines.exchange("split-lines", TEXT, Route.evenly()))
        .merge("line", ALL)
        .map("show-line", List::toString)
        .storedAs(TEXT)
        .merge("text", ALL)
        .map("show", List::toString);
  }

  /** A word that starts with - is dropped, with ! fails, and with ? waits for the test. */
  private Flow<String> words(Flow<String> lines) {
    return lines
        .split("words", line -> Arrays.stream(line.split(" ")).filter(word -> !word.isEmpty()))
        .filter("dashes", word -> !word.startsWith("-"))
        .map("check", word -> failing(word, broken))
        .exchange("look-ups", TEXT, Route.leastLoaded())
        .ioAsync("look-up", CallPolicy.unordered(ofHours(1)), this::lookUp)
        .exchange("merges", TEXT, Route.byJob());
  }

  private CompletableFuture<String> lookUp(String word, CallContext call) {
    return word.startsWith("?")
        ? slow.computeIfAbsent(word, unused -> new CompletableFuture<>()).copy()
        : CompletableFuture.completedFuture(word);
  }
}
