package dev.penstock.relay.internal.resp;

import dev.penstock.node.Problem;

/**
 * A command throws this to answer with a Redis error. The message starts with the error code, such
 * as {@code ERR}.
 */
final class RespError extends RuntimeException {
  RespError(String message) {
    super(message, null, false, false);
  }

  /** Converts a refusal that HTTP clients would get as a status code. */
  static RespError of(Problem problem) {
    String code = problem.status() == 401 ? "NOAUTH" : problem.status() == 403 ? "NOPERM" : "ERR";
    return new RespError(code + " " + problem.detail());
  }

  static RespError syntax() {
    return new RespError("ERR syntax error");
  }

  static RespError arity(String command) {
    return new RespError("ERR wrong number of arguments for '" + command + "' command");
  }

  byte[] reply() {
    return new Reply(2).error(String.valueOf(getMessage())).bytes();
  }
}
