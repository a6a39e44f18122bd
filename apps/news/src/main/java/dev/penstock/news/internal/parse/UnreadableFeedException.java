package dev.penstock.news.internal.parse;

/** A document could not be read as a feed. The message says why, for the person who added it. */
public final class UnreadableFeedException extends Exception {
  /** The reasons why a document is refused. */
  public enum Reason {
    /** The document is something else, such as a login page. It may still link to a feed. */
    NOT_A_FEED,
    /** The document exceeds one of the parser's limits. */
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

  UnreadableFeedException adding(String sentence) {
    return new UnreadableFeedException(reason, getMessage() + ". " + sentence);
  }

  public Reason reason() {
    return reason;
  }
}
