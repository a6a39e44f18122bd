package dev.penstock.cli.release;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What programs can rely on in one part of a build, as lines of text. Each line belongs to a
 * subject, such as a class, a command or a route.
 *
 * <p>Most lines are promises, which a later build must repeat. A line that begins with {@link
 * #REQUIRES} is a demand on the user instead, so a later build may drop it but may not add one.
 */
final class Contract {
  static final String REQUIRES = "requires ";

  private static final String INDENT = "  ";

  private final SetMultimap<String, String> stated = TreeMultimap.create();
  private final SetMultimap<String, String> implied = HashMultimap.create();

  /** Reads what {@link #text} wrote. */
  static Contract parse(String text) {
    Contract contract = new Contract();
    String subject = "";
    for (String line : text.lines().toList()) {
      if (line.startsWith(INDENT)) {
        contract.state(subject, line.substring(INDENT.length()));
      } else {
        subject = line;
      }
    }
    return contract;
  }

  void state(String subject, String line) {
    stated.put(subject, line);
  }

  /** Adds a line that keeps an earlier promise but is not recorded, such as an inherited method. */
  void imply(String subject, String line) {
    implied.put(subject, line);
  }

  Set<String> subjects() {
    return stated.keySet();
  }

  /** Returns one sentence for each way in which {@code later} breaks this contract. */
  List<String> breaksIn(Contract later) {
    List<String> breaks = new ArrayList<>();
    for (String subject : subjects()) {
      if (!later.subjects().contains(subject)) {
        breaks.add(subject + " is gone");
        continue;
      }
      stated.get(subject).stream()
          .filter(line -> !line.startsWith(REQUIRES) && !later.has(subject, line))
          .forEach(line -> breaks.add(subject + " has lost or changed: " + line));
      later.stated.get(subject).stream()
          .filter(line -> line.startsWith(REQUIRES) && !has(subject, line))
          .forEach(line -> breaks.add(subject + " now " + line));
    }
    return breaks;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (String subject : subjects()) {
      text.append(subject).append('\n');
      stated.get(subject).forEach(line -> text.append(INDENT).append(line).append('\n'));
    }
    return text.toString();
  }

  private boolean has(String subject, String line) {
    return stated.containsEntry(subject, line) || implied.containsEntry(subject, line);
  }
}
