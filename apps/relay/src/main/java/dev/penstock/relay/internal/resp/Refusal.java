package dev.penstock.relay.internal.resp;

/** An error reply. Its message starts with the code, such as {@code ERR}. */
final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message, null, false, false);
  }

  static Refusal syntax() {
    return new Refusal("ERR syntax error");
  }

  static Refusal arity(String command) {
    return new Refusal("ERR wrong number of arguments for '" + command + "' command");
  }

  byte[] reply() {
    return new Reply(2).error(String.valueOf(getMessage())).bytes();
  }
}
