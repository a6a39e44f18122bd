package dev.penstock.bench.text;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import dev.penstock.bench.Benchmark;
import dev.penstock.node.Node;
import dev.penstock.reports.Reports;
import dev.penstock.schemas.reports.ReportFile;
import dev.penstock.schemas.reports.ReportFindings;
import dev.penstock.schemas.reports.ReportJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Times a whole job, from local files to its result, beside PDFBox's default text extraction on a
 * thread for each core. The node is set up as {@code penstock reports} sets it up, and is running
 * before the clock starts. The report folder is emptied before each round.
 */
@Command(name = "reports", description = "Analysing annual reports, beside PDFBox alone.")
public final class ReportsBenchmark implements Benchmark, Callable<Integer> {
  private static final int WARM_UP_ROUNDS = 5;

  @Parameters(arity = "0..1", description = "A folder of PDFs. Default: ../shared/data/reports")
  private Path folder = Path.of("../shared/data/reports");

  @Option(names = "--rounds", description = "Timed rounds. Default: 7")
  private int rounds = 7;

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    List<Path> pdfs =
        MoreFiles.listFiles(folder).stream()
            .filter(file -> MoreFiles.getFileExtension(file).equalsIgnoreCase("pdf"))
            .sorted()
            .toList();
    Path data = Files.createTempDirectory("penstock-reports");
    Map<String, String> settings =
        Map.of(
            "apps", "reports",
            "data", data.toString(),
            "http-port", "0",
            "kafka-port", "0",
            "fsync", "off",
            "partitions", "1");
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    List<Double> ratios = new ArrayList<>();
    try (Node node = Node.start(settings)) {
      for (int round = 1 - WARM_UP_ROUNDS; round <= rounds; round++) {
        MoreFiles.deleteRecursively(
            node.application(Reports.class).folder(node.context()), ALLOW_INSECURE);
        long start = System.nanoTime();
        int pages = penstock(node, pdfs);
        long middle = System.nanoTime();
        if (pdfBox(threads, pdfs) != pages) {
          throw new IllegalStateException("The two sides did not read the same pages");
        }
        double ours = pages * 1e9 / (middle - start);
        double theirs = pages * 1e9 / (System.nanoTime() - middle);
        System.out.printf(
            "%s: %d pages, Penstock %.0f pages/s, PDFBox %.0f pages/s%n",
            round > 0 ? "round " + round : "warm-up", pages, ours, theirs);
        if (round > 0) {
          ratios.add(ours / theirs);
        }
      }
    } finally {
      threads.shutdownNow();
      MoreFiles.deleteRecursively(data, ALLOW_INSECURE);
    }
    ratios.sort(null);
    System.out.printf("median: %.2fx PDFBox alone (target: 0.8x)%n", ratios.get(rounds / 2));
    return 0;
  }

  private static int penstock(Node node, List<Path> pdfs) {
    Reports reports = node.application(Reports.class);
    List<ReportFile> files = pdfs.stream().map(pdf -> reports.add(node.context(), pdf)).toList();
    return reports
        .jobs(node.context())
        .run(new ReportJob(files))
        .join()
        .result()
        .orElseThrow()
        .getCompanies()
        .stream()
        .flatMap(company -> company.getReports().stream())
        .filter(report -> report.getFile().getProblem() == null)
        .mapToInt(ReportFindings::getPages)
        .sum();
  }

  private static int pdfBox(ExecutorService threads, List<Path> pdfs)
      throws InterruptedException, ExecutionException {
    List<Future<Integer>> reads =
        pdfs.stream().map(pdf -> threads.submit(() -> extract(pdf))).toList();
    int pages = 0;
    for (Future<Integer> read : reads) {
      pages += read.get();
    }
    return pages;
  }

  private static int extract(Path pdf) throws IOException {
    try (PDDocument document = Loader.loadPDF(pdf.toFile())) {
      return new PDFTextStripper().getText(document).isBlank() ? 0 : document.getNumberOfPages();
    }
  }
}
