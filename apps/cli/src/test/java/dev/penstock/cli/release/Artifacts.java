package dev.penstock.cli.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/** Describes the Maven artifacts that a checkout builds. */
final class Artifacts {
  private Artifacts() {}

  static Contract of(Path checkout) throws IOException {
    Contract contract = new Contract();
    addModule(checkout, contract);
    return contract;
  }

  private static void addModule(Path folder, Contract contract) throws IOException {
    Element pom = Jsoup.parse(Files.readString(folder.resolve("pom.xml")), Parser.xmlParser());
    String group = value(pom, "groupId", value(pom, "parent > groupId", ""));
    contract.state(
        group + ":" + value(pom, "artifactId", ""), "is a " + value(pom, "packaging", "jar"));
    for (String module : pom.select(":root > modules > module").eachText()) {
      addModule(folder.resolve(module), contract);
    }
  }

  private static String value(Element pom, String path, String otherwise) {
    return pom.select(":root > " + path).eachText().stream().findFirst().orElse(otherwise);
  }
}
