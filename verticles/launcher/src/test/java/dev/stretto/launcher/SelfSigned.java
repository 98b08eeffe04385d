package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate for 127.0.0.1 and its key, as PEM files and as a key store. */
public record SelfSigned(Path certificate, Path key, Path store) {
  public static final String STORE_PASSWORD = "changeit";

  public static SelfSigned create(Path folder, String name) throws Exception {
    Path store = folder.resolve(name + ".p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-ext", "SAN=ip:127.0.0.1"));
    keytool.addAll(List.of("-alias", name, "-dname", "CN=" + name));
    keytool.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore keys = open(store);
    return new SelfSigned(
        pem(folder.resolve(name + ".crt"), "CERTIFICATE", keys.getCertificate(name).getEncoded()),
        pem(
            folder.resolve(name + ".key"),
            "PRIVATE KEY",
            keys.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded()),
        store);
  }

  /** For a client that trusts this certificate and shows none. */
  public SSLContext trustingContext() throws IOException, GeneralSecurityException {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(open(store));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return tls;
  }

  private static KeyStore open(Path store) throws IOException, GeneralSecurityException {
    return KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
  }
}
