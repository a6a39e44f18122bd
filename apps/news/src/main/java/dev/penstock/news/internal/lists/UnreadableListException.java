package dev.penstock.news.internal.lists;

/** A whole file was refused as a list of feeds. The message says why. */
public final class UnreadableListException extends Exception {
  public UnreadableListException(String message) {
    super(message);
  }
}
