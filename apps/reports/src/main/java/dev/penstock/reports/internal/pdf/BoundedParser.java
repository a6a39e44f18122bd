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
 * Refuses a stream that unpacks to an absurd size. PDFBox unpacks most streams on the heap, so one
 * small file could otherwise stop the node, and stop it again each time the job resumed.
 */
final class BoundedParser extends PDFParser {
  private static final int MAX_UNPACKED_BYTES = 64_000_000;

  /** Deflate packs no tighter than this, so a short stream needs no trial. */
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
    // Reading text never unpacks an image.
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
      // PDFBox deals with it when it reads the stream.
    }
  }

  /** PDFBox would log a checked exception, and carry on without the stream. */
  private static void refuse() {
    throw new UncheckedIOException(
        new UnreadablePdfException("it is over the limit of 64 MB for one unpacked stream"));
  }
}
