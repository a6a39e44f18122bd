package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;

/** A mistake in the settings themselves, which exits with 2. */
public final class UsageFailure extends Failure {
  public UsageFailure(String message) {
    super(message);
  }
}
