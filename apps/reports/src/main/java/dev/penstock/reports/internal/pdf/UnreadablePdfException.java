package dev.penstock.reports.internal.pdf;

import java.io.IOException;

/** A file gives no text. The message says why, and is fit to follow the file's name. */
public final class UnreadablePdfException extends IOException {
  UnreadablePdfException(String reason) {
    super(reason);
  }

  UnreadablePdfException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
