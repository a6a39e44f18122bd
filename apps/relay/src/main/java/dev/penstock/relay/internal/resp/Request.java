package dev.penstock.relay.internal.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;

/**
 * One command as a client sent it.
 *
 * @param words the command's name, followed by its arguments
 * @param refusal the error to answer with, if the parser skipped the command for being too large
 */
record Request(List<byte[]> words, Optional<RespError> refusal) {

  int size() {
    return words.size();
  }

  byte[] bytes(int index) {
    return words.get(index);
  }

  String text(int index) {
    return new String(words.get(index), UTF_8);
  }

  /** Returns a word in lower case, for names and options whose case does not matter. */
  String keyword(int index) {
    return Ascii.toLowerCase(text(index));
  }

  List<byte[]> from(int index) {
    return words.subList(index, words.size());
  }

  long integer(int index) {
    return integer(index, "ERR value is not an integer or out of range");
  }

  long integer(int index, String refusalIfNot) {
    String text = text(index);
    Long value = Longs.tryParse(text);
    if (value == null || !value.toString().equals(text)) {
      throw new RespError(refusalIfNot);
    }
    return value;
  }
}
