package dev.penstock.reports.internal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.reports.internal.folder.ReportFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  @TempDir Path folder;

  @Test
  void aFolderGivesEachOfItsPdfsOnceAndNotTheReportFoldersCopies() throws IOException {
    Path upper = Files.createFile(folder.resolve("a.PDF"));
    Path nested = Files.createFile(Files.createDirectory(folder.resolve("b")).resolve("c.pdf"));
    Files.createFile(folder.resolve("._a.PDF"));
    Files.createFile(folder.resolve("notes.txt"));
    new ReportFolder(folder.resolve("data")).add(Files::createFile);
    String url = "http://127.0.0.1/a.pdf";

    assertThat(Sources.of(List.of(folder.toString(), upper.toString(), url, url)))
        .isEqualTo(new Sources(List.of(upper, nested), List.of(url)));
  }

  @Test
  void refusesAnEmptyFolderAndAPasswordWithoutRepeatingIt() {
    assertThatThrownBy(() -> Sources.of(List.of(folder.toString()))).hasMessageContaining("no PDF");
    assertThatThrownBy(() -> Sources.of(List.of("http://me:secret@127.0.0.1/a.pdf")))
        .hasMessageContaining("password")
        .hasMessageNotContaining("secret");
  }
}
