package dev.penstock.relay.internal.resp;

/** An error reply. Its message starts with the code, such as {@code ERR}. */
final class RespError extends RuntimeException {
  RespError(String message) {
    super(message, null, false, false);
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
