package dev.penstock.relay.internal.resp;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Parses inline commands, which are lines typed into a plain socket, with Redis's quoting rules.
 */
final class InlineCommands {
  private static final Pattern HTTP =
      Pattern.compile("(?is)post\\s.*|host:.*|\\S+ \\S+ HTTP/\\d\\.\\d");
  private static final String ESCAPES = "nrtba";
  private static final String ESCAPED = "\n\r\t\b\007";

  private InlineCommands() {}

  /** Splits a line into words. Each character of the line stands for one byte. */
  static List<byte[]> split(String line) {
    if (HTTP.matcher(line).matches()) {
      // HTTP is refused because a web page could otherwise make a browser send Redis commands here,
      // in the body of a request.
      throw RequestParser.protocolError("this port speaks the Redis protocol, not HTTP");
    }
    List<byte[]> words = new ArrayList<>();
    for (int at = 0; at < line.length(); at++) {
      if (!endsWord(line, at)) {
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        at = readWord(line, at, word);
        words.add(word.toByteArray());
      }
    }
    return words;
  }

  private static int readWord(String line, int start, ByteArrayOutputStream word) {
    int at = start;
    for (; !endsWord(line, at); at++) {
      char next = line.charAt(at);
      if (next == '"' || next == '\'') {
        return readQuoted(line, at + 1, next, word);
      }
      word.write(next);
    }
    return at;
  }

  private static int readQuoted(String line, int start, char quote, ByteArrayOutputStream word) {
    for (int at = start; at < line.length(); at++) {
      char next = line.charAt(at);
      if (next == quote) {
        if (endsWord(line, at + 1)) {
          return at + 1;
        }
        break;
      }
      if (next != '\\' || at + 1 == line.length()) {
        word.write(next);
      } else if (quote == '\'') {
        word.write(line.charAt(at + 1) == quote ? line.charAt(++at) : next);
      } else if (isHexEscape(line, at)) {
        word.write(HexFormat.fromHexDigits(line, at + 2, at + 4));
        at += 3;
      } else {
        int escape = ESCAPES.indexOf(line.charAt(++at));
        word.write(escape < 0 ? line.charAt(at) : ESCAPED.charAt(escape));
      }
    }
    throw RequestParser.protocolError("unbalanced quotes in request");
  }

  private static boolean isHexEscape(String line, int at) {
    return at + 3 < line.length()
        && line.charAt(at + 1) == 'x'
        && HexFormat.isHexDigit(line.charAt(at + 2))
        && HexFormat.isHexDigit(line.charAt(at + 3));
  }

  private static boolean endsWord(String line, int at) {
    return at == line.length() || " \t\r".indexOf(line.charAt(at)) >= 0;
  }
}
