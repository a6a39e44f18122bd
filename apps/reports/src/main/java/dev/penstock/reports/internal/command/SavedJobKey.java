package dev.penstock.reports.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.penstock.reports.internal.pipeline.ReportPipeline;
import dev.penstock.schemas.reports.ReportJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;

/**
 * A job's idempotency key, which is kept in a file until the job ends. If the command is killed and
 * run again, it finds the key and rejoins its job. If it finished, the next run gets a new key and
 * so retries the downloads that failed.
 */
record SavedJobKey(Path file, String key) {
  static SavedJobKey open(Path folder, ReportJob job) throws IOException {
    String digest = Hashing.sha256().hashString(job.toString(), UTF_8).toString();
    Path file = Files.createDirectories(folder).resolve(digest);
    // An old key is replaced, because its job could reach the deadline with reports missing.
    Instant oldest = Instant.now().minus(ReportPipeline.DEADLINE.dividedBy(2));
    if (!Files.exists(file) || Files.getLastModifiedTime(file).toInstant().isBefore(oldest)) {
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return new SavedJobKey(file, digest + Files.readString(file));
  }

  void remove() throws IOException {
    Files.deleteIfExists(file);
  }
}
