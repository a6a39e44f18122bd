package dev.penstock.reports.internal.pdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.io.RandomAccessRead;
import org.apache.pdfbox.io.RandomAccessReadBufferedFile;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;

/**
 * Extracts the text of one PDF. It keeps the order in which the text was drawn, because that keeps
 * the lines of each table cell together.
 */
public final class PdfReader extends PDFTextStripper {
  private static final int MAX_PAGES = 5_000;
  private static final int MAX_CHARS = 10_000_000;
  private static final int MAX_PAGE_CHARS = 200_000;

  /**
   * A page with no more characters than this counts as scanned, as a scan may have a stamped page
   * number.
   */
  private static final int SCANNED_PAGE_CHARS = 10;

  private static final double LEAST_SHARE_OF_TYPED_PAGES = 0.2;

  private final StringWriter pageText = new StringWriter();
  private final StringBuilder text = new StringBuilder();
  private final OverprintDetector overprints = new OverprintDetector();
  private int pagesWritten;
  private int typedPages;
  private int pageChars;

  private PdfReader() {
    setLineSeparator("\n");
    setPageEnd("\n");
    setSuppressDuplicateOverlappingText(false);
  }

  /**
   * Reads a PDF. A PDF that only restricts printing or editing is read like any other.
   *
   * @throws UnreadablePdfException if it is scanned, encrypted, damaged or over a limit
   */
  public static ReportText read(Path file) throws IOException {
    PdfFiles.checkWhole(file);
    try (RandomAccessRead source = new RandomAccessReadBufferedFile(file);
        PDDocument document = new BoundedParser(source).parse()) {
      return new PdfReader().readPages(document);
    } catch (UnreadablePdfException | InterruptedIOException e) {
      throw e;
    } catch (InvalidPasswordException e) {
      throw new UnreadablePdfException("it is encrypted, and needs a password", e);
    } catch (IOException | RuntimeException e) {
      throw e.getCause() instanceof UnreadablePdfException refusal
          ? refusal
          : new UnreadablePdfException("it is damaged: " + e.getMessage(), e);
    } catch (StackOverflowError e) {
      throw new UnreadablePdfException("it is damaged: its objects are nested too deeply", e);
    }
  }

  private ReportText readPages(PDDocument document) throws IOException {
    int pages = document.getNumberOfPages();
    if (pages > MAX_PAGES) {
      throw new UnreadablePdfException("it is over the limit of 5,000 pages");
    }
    if (pages < 1) {
      throw new UnreadablePdfException("it is damaged: it has no pages");
    }
    writeText(document, pageText);
    endPagesUpTo(pages);
    if (typedPages < LEAST_SHARE_OF_TYPED_PAGES * pages) {
      throw new UnreadablePdfException("it has no text, so it is probably scanned; run OCR on it");
    }
    // UTF-8 cannot hold half a surrogate pair. The round trip replaces any such half now, so that
    // offsets into this text are also right for the stored copy.
    return new ReportText(new String(text.toString().getBytes(UTF_8), UTF_8));
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("reading it took too long");
    }
    super.processOperator(operator, operands);
  }

  @Override
  protected void processTextPosition(TextPosition character) {
    if (++pageChars <= MAX_PAGE_CHARS && !overprints.repeats(character)) {
      super.processTextPosition(character);
    }
  }

  @Override
  protected void endPage(PDPage page) throws IOException {
    if (pageChars > MAX_PAGE_CHARS || text.length() > MAX_CHARS) {
      throw new UnreadablePdfException(
          "it is over the limit of 10 million characters, or of 200,000 on a page");
    }
    // PDFBox skips pages that have no content, so their page ends are added here.
    endPagesUpTo(getCurrentPageNo() - 1);
    String written = pageText.toString().replace(ReportText.PAGE_END, ' ');
    text.append(written);
    endPagesUpTo(getCurrentPageNo());
    typedPages += CharMatcher.whitespace().negate().countIn(written) > SCANNED_PAGE_CHARS ? 1 : 0;
    pageText.getBuffer().setLength(0);
    pageChars = 0;
    overprints.clear();
  }

  private void endPagesUpTo(int page) {
    for (; pagesWritten < page; pagesWritten++) {
      text.append(ReportText.PAGE_END);
    }
  }
}
