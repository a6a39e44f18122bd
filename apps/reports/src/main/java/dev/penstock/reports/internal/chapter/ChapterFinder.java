package dev.penstock.reports.internal.chapter;

import static java.util.Comparator.comparingDouble;

import com.google.common.base.CharMatcher;
import dev.penstock.reports.internal.pdf.ReportText;
import dev.penstock.reports.internal.pdf.TextRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the chapter of management discussion and analysis. The scores of the segments show roughly
 * where it is. If numbered headings enclose a section with enough of the positive scores, that
 * section is the chapter. Otherwise the chapter is the run of segments with the highest total.
 */
public final class ChapterFinder {
  private static final Pattern ANALYSIS =
      Pattern.compile("(?:公司)?(?:管理层|经营层|经营情况|经营管理层?)的?(?:讨论[与和及]分析|分析[与和及]讨论).{0,8}");

  /**
   * Until 2014 the analysis was the main part of the directors' report, so that heading is tried
   * last.
   */
  private static final Pattern DIRECTORS_REPORT = Pattern.compile("董事[会局](?:工作)?报告");

  /** A run of segments with a lower total is too weak to be taken for a chapter. */
  private static final double LEAST_RUN_SCORE = 20;

  private static final double LEAST_SHARE_OF_CHAPTER = 0.25;
  private static final double LEAST_SHARE_OF_SECTION = 0.6;
  private static final double NEARLY_ALL = 0.8;
  private static final int LEAST_CHARS = 200;
  private static final int MAX_CANDIDATES = 200;
  private static final int PAGE_HEADER_CHARS = 50;

  private final List<Heading> headings;
  private final ScoreSums scoreSums;
  private final ScoreSums positiveSums;
  private final double bestRunScore;

  private ChapterFinder(List<Heading> headings, List<TextRange> segments, List<Float> scores) {
    this.headings = headings;
    this.scoreSums =
        new ScoreSums(segments, scores.stream().map(ChapterFinder::halveIfNegative).toList());
    this.positiveSums = new ScoreSums(segments, scores.stream().map(s -> Math.max(0, s)).toList());
    this.bestRunScore = scoreSums.in(scoreSums.bestRun());
  }

  /** Returns the chapter, given the score of each of the text's segments. */
  public static Optional<TextRange> in(ReportText text, List<Float> scores) {
    return new ChapterFinder(Heading.in(text.whole()), text.segments(), scores)
        .find()
        .map(range -> withoutLastHeader(text, range));
  }

  /**
   * Finds the chapter as if the report had no numbered headings. The quality test measures this.
   */
  public static Optional<TextRange> byScoresAlone(ReportText text, List<Float> scores) {
    return new ChapterFinder(List.of(), text.segments(), scores).find();
  }

  /**
   * Halves a negative score. The chapter's own tables read like the financial statements, and at
   * full weight they would split it.
   */
  private static float halveIfNegative(float score) {
    return score < 0 ? score / 2 : score;
  }

  private Optional<TextRange> find() {
    return section(ANALYSIS, Heading::isChapter, LEAST_SHARE_OF_CHAPTER)
        .or(() -> section(ANALYSIS, heading -> !heading.isChapter(), LEAST_SHARE_OF_SECTION))
        .or(() -> section(DIRECTORS_REPORT, heading -> true, LEAST_SHARE_OF_SECTION))
        .or(() -> Optional.of(scoreSums.bestRun()).filter(run -> bestRunScore >= LEAST_RUN_SCORE));
  }

  private Optional<TextRange> section(Pattern title, Predicate<Heading> kind, double leastShare) {
    List<TextRange> candidates = new ArrayList<>();
    int tried = 0;
    for (int i = 0; i < headings.size() && tried < MAX_CANDIDATES; i++) {
      if (kind.test(headings.get(i)) && title.matcher(headings.get(i).title()).matches()) {
        extentOf(i).ifPresent(candidates::add);
        tried++;
      }
    }
    return candidates.stream()
        .filter(range -> range.length() >= LEAST_CHARS)
        .filter(
            range ->
                bestRunScore < LEAST_RUN_SCORE
                    || positiveSums.in(range) >= leastShare * bestRunScore)
        .max(comparingDouble(scoreSums::in));
  }

  /**
   * Returns the section that begins at a heading. Nested lists use the same style of numbering, so
   * several later headings may have the next number. The section ends at the first of them that
   * gives nearly the best total score.
   */
  private Optional<TextRange> extentOf(int index) {
    Heading first = headings.get(index);
    List<TextRange> extents = new ArrayList<>();
    for (Heading later : headings.subList(index + 1, headings.size())) {
      if (later.follows(first)) {
        extents.add(new TextRange(first.offset(), later.offset()));
      }
      if (later.isChapter() && (later.follows(first) || !first.isChapter())) {
        break;
      }
    }
    double most = extents.stream().mapToDouble(scoreSums::in).max().orElse(0);
    return extents.stream()
        .filter(range -> scoreSums.in(range) >= Math.min(most, NEARLY_ALL * most))
        .findFirst();
  }

  /**
   * Leaves out the range's last page if only the page header comes before the next chapter there.
   */
  private static TextRange withoutLastHeader(ReportText text, TextRange range) {
    TextRange lastPage = new TextRange(text.startOfPage(text.pageAt(range.end() - 1)), range.end());
    boolean onlyHeader =
        CharMatcher.whitespace().negate().countIn(lastPage.of(text.whole())) <= PAGE_HEADER_CHARS;
    return onlyHeader && lastPage.start() > range.start()
        ? new TextRange(range.start(), lastPage.start())
        : range;
  }
}
