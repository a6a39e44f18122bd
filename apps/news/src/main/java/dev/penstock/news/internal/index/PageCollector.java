package dev.penstock.news.internal.index;

import dev.penstock.news.internal.index.Matches.Match;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.apache.lucene.util.BytesRef;

/**
 * Counts the feeds that have a query's text, and keeps the first of them after its position.
 * Lucene's own sorting needs a sorted dictionary of each column, which makes every write dearer.
 */
final class PageCollector extends SimpleCollector {
  private record Candidate(Position position, int document) {}

  private final FeedQuery query;
  private final byte[] text;
  private final Comparator<Position> order;

  /** The page so far, with its last feed at the head. */
  private final PriorityQueue<Candidate> page;

  private long total;
  private long following;
  private int firstDocument;
  private BinaryDocValues ids = DocValues.emptyBinary();
  private BinaryDocValues values = DocValues.emptyBinary();
  private BinaryDocValues searched = DocValues.emptyBinary();

  PageCollector(FeedQuery query) {
    this.query = query;
    this.text = FeedColumn.folded(query.filter().text());
    this.order = query.order().positions();
    this.page = new PriorityQueue<>(Comparator.comparing(Candidate::position, order).reversed());
  }

  @Override
  public ScoreMode scoreMode() {
    return ScoreMode.COMPLETE_NO_SCORES;
  }

  @Override
  protected void doSetNextReader(LeafReaderContext segment) throws IOException {
    LeafReader reader = segment.reader();
    firstDocument = segment.docBase;
    ids = DocValues.getBinary(reader, FeedColumn.ID.field());
    values = DocValues.getBinary(reader, query.order().column().field());
    searched = DocValues.getBinary(reader, FeedDocuments.SEARCHED);
  }

  @Override
  public void collect(int document) throws IOException {
    if (text.length > 0 && !hasText(read(searched, document))) {
      return;
    }
    total++;
    BytesRef value = read(values, document);
    Position after = query.after();
    if (after != null && compare(value, document, after) <= 0) {
      return;
    }
    following++;
    if (page.size() == query.limit()) {
      if (compare(value, document, page.element().position()) > 0) {
        return;
      }
      page.remove();
    }
    byte[] start = Arrays.copyOfRange(value.bytes, value.offset, endOf(value));
    Position position = new Position(start, read(ids, document).utf8ToString());
    page.add(new Candidate(position, firstDocument + document));
  }

  /** Reads the records of the feeds that were kept. */
  Matches matches(StoredFields stored) throws IOException {
    List<Candidate> inFileOrder = new ArrayList<>(page);
    inFileOrder.sort(Comparator.comparingInt(Candidate::document));
    List<Match> first = new ArrayList<>();
    for (Candidate feed : inFileOrder) {
      BytesRef record = stored.document(feed.document()).getBinaryValue(FeedDocuments.RECORD);
      first.add(new Match(feed.position(), BytesRef.deepCopyOf(record).bytes));
    }
    return new Matches(first, total, following > first.size());
  }

  /** Compares as {@link FeedOrder#positions} does, without making a position for the document. */
  private int compare(BytesRef value, int document, Position other) throws IOException {
    int byValue =
        Arrays.compareUnsigned(
            value.bytes, value.offset, endOf(value), other.value(), 0, other.value().length);
    return query.order().direct(byValue != 0 ? byValue : compareId(document, other.id()));
  }

  private int compareId(int document, String other) throws IOException {
    BytesRef id = read(ids, document);
    for (int i = 0; i < id.length; i++) {
      if (id.bytes[id.offset + i] != other.charAt(i)) {
        return id.bytes[id.offset + i] - other.charAt(i);
      }
    }
    return 0;
  }

  private boolean hasText(BytesRef value) {
    int last = value.offset + value.length - text.length;
    for (int at = value.offset; at <= last; at++) {
      if (value.bytes[at] == text[0]
          && Arrays.equals(value.bytes, at, at + text.length, text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }

  private static int endOf(BytesRef value) {
    return value.offset + Math.min(value.length, Position.MAX_VALUE_BYTES);
  }

  private static BytesRef read(BinaryDocValues column, int document) throws IOException {
    if (!column.advanceExact(document)) {
      throw new IOException("A feed in the index lacks a column");
    }
    return column.binaryValue();
  }
}
