package dev.penstock.node.internal.settings;

import dev.penstock.node.Failure;

/**
 * A mistake in the flags or settings. The command exits with status 2, where other failures give 1.
 */
public final class UsageFailure extends Failure {
  public UsageFailure(String message) {
    super(message);
  }
}
