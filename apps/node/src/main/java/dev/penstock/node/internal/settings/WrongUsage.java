package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;

/** A mistake in the settings themselves, which exits with 2. */
public final class WrongUsage extends Failure {
  public WrongUsage(String message) {
    super(message);
  }
}
