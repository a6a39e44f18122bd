package dev.penstock.news.internal.parse;

/** A document gave no feed. The message says why, in words for the person who added the feed. */
public final class UnreadableFeedException extends Exception {
  /** The kinds of refusal. */
  public enum Reason {
    /** It is something else, such as a login page. The page may still link to a feed. */
    NOT_A_FEED,
    /** It is past one of the parser's limits. */
    OVER_LIMIT
  }

  private final Reason reason;

  private UnreadableFeedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  static UnreadableFeedException notAFeed(String cause) {
    return new UnreadableFeedException(Reason.NOT_A_FEED, "not a feed: " + cause);
  }

  static UnreadableFeedException overLimit(String cause) {
    return new UnreadableFeedException(Reason.OVER_LIMIT, "over the limit: " + cause);
  }

  public Reason reason() {
    return reason;
  }
}
