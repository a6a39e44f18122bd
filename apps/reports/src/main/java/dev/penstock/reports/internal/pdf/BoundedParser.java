package dev.penstock.reports.internal.pdf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.apache.pdfbox.io.RandomAccessRead;
import org.apache.pdfbox.pdfparser.PDFParser;

/**
 * A PDF parser that refuses any stream which decompresses to more than 64 MB. PDFBox decompresses
 * most streams on the heap, so one small file could otherwise crash the node, and crash it again
 * each time the job resumed.
 *
 * <p>PDFBox has no setting for this limit, so this class overrides a protected method of its parser
 * and runs its filters directly. It is the only code here that depends on how PDFBox parses, so
 * check it when PDFBox is upgraded.
 */
final class BoundedParser extends PDFParser {
  private static final int MAX_UNPACKED_BYTES = 64_000_000;

  /** Deflate never compresses by more than this ratio, so a short stream need not be tried. */
  private static final int DEFLATE_RATIO = 1032;

  BoundedParser(RandomAccessRead source) throws IOException {
    super(source);
  }

  @Override
  protected COSStream parseCOSStream(COSDictionary dictionary) throws IOException {
    COSStream stream = super.parseCOSStream(dictionary);
    List<COSName> filters = filters(stream);
    boolean isShort =
        filters.equals(List.of(COSName.FLATE_DECODE))
            && stream.getLength() < MAX_UNPACKED_BYTES / DEFLATE_RATIO;
    // Images need no check, because extracting text never decompresses them.
    if (!isShort && !COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE))) {
      tryUnpacking(stream, filters);
    }
    return stream;
  }

  private static List<COSName> filters(COSStream stream) {
    if (stream.getFilters() instanceof COSArray several) {
      return several.toCOSNameStringList().stream().map(COSName::getPDFName).toList();
    }
    return stream.getFilters() instanceof COSName one ? List.of(one) : List.of();
  }

  private static void tryUnpacking(COSStream stream, List<COSName> filters) {
    try (InputStream raw = stream.createRawInputStream()) {
      InputStream packed = raw;
      for (int i = 0; i < filters.size(); i++) {
        ByteArrayOutputStream unpacked = new ByteArrayOutputStream();
        var bounded =
            new ThresholdingOutputStream(MAX_UNPACKED_BYTES, out -> refuse(), out -> unpacked);
        FilterFactory.INSTANCE.getFilter(filters.get(i)).decode(packed, bounded, stream, i);
        packed = new ByteArrayInputStream(unpacked.toByteArray());
      }
    } catch (IOException damagedOrStillEncrypted) {
      // The stream is damaged or encrypted. PDFBox handles both cases when it reads the stream.
    }
  }

  /**
   * Throws an unchecked exception, because PDFBox would only log a checked one and go on without
   * the stream.
   */
  private static void refuse() {
    throw new UncheckedIOException(
        new UnreadablePdfException("it is over the limit of 64 MB for one unpacked stream"));
  }
}
