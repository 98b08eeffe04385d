package dev.stretto.exchange.http;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.TlsSettings;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.TCPSSLOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * What both ends of a stream agree on. The reader posts a {@link Request} as JSON. The response is
 * a run of frames, each a big-endian int and then: that many bytes of a page if it is positive,
 * nothing if it is {@link #ALIVE}, and a long count of all rows sent if it is {@link #END}.
 */
final class Wire {
  static final String PATH = "/v1/output";
  static final int ALIVE = 0;
  static final int END = -1;
  static final long ALIVE_INTERVAL_MILLIS = 2_000;
  static final int CHUNK_BYTES = 512 << 10;

  /** The node is named so that a new process on an old one's port does not answer for it. */
  record Request(NodeId node, AttemptId attempt, List<Integer> buckets) {}

  private Wire() {}

  static byte[] frame(int kind) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(kind).array();
  }

  static byte[] end(long rows) {
    return ByteBuffer.allocate(Integer.BYTES + Long.BYTES).putInt(END).putLong(rows).array();
  }

  static void secure(TCPSSLOptions options, TlsSettings tls) {
    Path authority = tls.authority();
    if (authority == null) {
      throw new IllegalArgumentException("TLS between nodes needs an authority certificate");
    }
    options
        .setSsl(true)
        .setKeyCertOptions(
            new PemKeyCertOptions()
                .setCertPath(tls.certificate().toString())
                .setKeyPath(tls.key().toString()))
        .setTrustOptions(new PemTrustOptions().addCertPath(authority.toString()));
  }
}
