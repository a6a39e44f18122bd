package dev.penstock.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate and its key, as PEM files. */
public record TestCertificate(Path chain, Path key) {
  private static final String PASSWORD = "password";
  private static final String OPTIONS =
      "-genkeypair -alias node -keyalg RSA -dname CN=localhost -ext san=";

  /** Makes one for {@code localhost} and {@code 127.0.0.1} with the JDK's keytool. */
  public static TestCertificate forLoopback(Path folder) {
    return forNames(folder, "dns:localhost,ip:127.0.0.1");
  }

  /**
   * Makes one for other names, written in keytool's form, such as {@code dns:a.test,ip:127.0.0.2}.
   */
  public static TestCertificate forNames(Path folder, String names) {
    Path file = folder.resolve("node.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of((OPTIONS + names).split(" ", -1)));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    ChildProcess keytool = ChildProcess.start(new ProcessBuilder(command));
    if (keytool.awaitExit() != 0) {
      throw new IllegalStateException(keytool.output());
    }
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
      return new TestCertificate(
          pem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("node").getEncoded()),
          pem(
              folder.resolve("key.pem"),
              "PRIVATE KEY",
              store.getKey("node", PASSWORD.toCharArray()).getEncoded()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Path pem(Path file, String kind, byte[] content) throws IOException {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Files.writeString(
        file, "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n");
  }
}
