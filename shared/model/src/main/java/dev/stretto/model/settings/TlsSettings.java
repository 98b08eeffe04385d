package dev.stretto.model.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * PEM files for one end of a TLS connection.
 *
 * @param authority for mutual TLS, the certificate that the other end's must be signed by
 */
public record TlsSettings(Path certificate, Path key, @Nullable Path authority) {
  public TlsSettings {
    Bounds.require(certificate != null && key != null, "it needs a certificate and a key");
  }
}
