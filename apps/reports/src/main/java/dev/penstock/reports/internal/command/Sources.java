package dev.penstock.reports.internal.command;

import static java.nio.file.FileVisitOption.FOLLOW_LINKS;

import dev.penstock.node.Failure;
import dev.penstock.reports.internal.folder.ReportFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files and URLs that the command line names, without duplicates. A folder is replaced by the
 * PDFs in it.
 */
record Sources(List<Path> files, List<String> urls) {
  private static final Pattern URL = Pattern.compile("(?i)[a-z][a-z0-9+.-]+://");
  private static final Pattern URL_WITH_USER = Pattern.compile("[^/]+://[^/?#]*@");

  /**
   * Names that start with a dot are skipped, because they are metadata such as macOS's {@code
   * ._a.pdf}.
   */
  private static final Pattern PDF_NAME = Pattern.compile("(?is)[^.].*\\.pdf");

  static Sources of(List<String> arguments) {
    Map<Path, Path> files = new LinkedHashMap<>();
    List<String> urls = new ArrayList<>();
    for (String argument : arguments) {
      if (URL_WITH_USER.matcher(argument).lookingAt()) {
        throw new Failure("A URL cannot hold a password. Download that report, and name the file.");
      } else if (URL.matcher(argument).lookingAt()) {
        urls.add(argument);
      } else {
        for (Path file : pdfsAt(Path.of(argument))) {
          files.putIfAbsent(file.toAbsolutePath().normalize(), file);
        }
      }
    }
    return new Sources(List.copyOf(files.values()), urls.stream().distinct().toList());
  }

  int count() {
    return files.size() + urls.size();
  }

  private static List<Path> pdfsAt(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> inside = Files.walk(path, FOLLOW_LINKS)) {
      List<Path> pdfs = inside.filter(Sources::isReport).sorted().toList();
      if (pdfs.isEmpty()) {
        throw new Failure("There is no PDF in the folder " + path + ".");
      }
      return pdfs;
    } catch (IOException | UncheckedIOException e) {
      throw new Failure("Cannot read all of the folder " + path + ": " + e.getMessage(), e);
    }
  }

  /**
   * Says whether a file is a PDF to read. The report folder's own copies are skipped, because that
   * folder often lies inside the one being read.
   */
  private static boolean isReport(Path file) {
    return PDF_NAME.matcher(String.valueOf(file.getFileName())).matches()
        && Files.isRegularFile(file)
        && !ReportFolder.holds(file);
  }
}
