package dev.penstock.reports.internal.pdf;

import java.io.IOException;

/**
 * No text can be read from a file. The message gives the reason, worded to follow the file's name
 * and a colon.
 */
public final class UnreadablePdfException extends IOException {
  UnreadablePdfException(String reason) {
    super(reason);
  }

  UnreadablePdfException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
