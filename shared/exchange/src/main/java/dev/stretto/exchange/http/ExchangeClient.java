package dev.stretto.exchange.http;

import dev.stretto.exchange.PageReader;
import dev.stretto.model.settings.TlsSettings;
import dev.stretto.model.task.OutputLocation;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens streams from other nodes. All its work runs on one context. */
public final class ExchangeClient {
  /** More than a node's tasks ever open, since waiting for a connection could deadlock them. */
  private static final int MAX_CONNECTIONS_PER_NODE = 8192;

  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  private final Context context;
  private final @Nullable TlsSettings tls;
  private @Nullable HttpClient client;

  public ExchangeClient(Context context, @Nullable TlsSettings tls) {
    this.context = context;
    this.tls = tls;
  }

  public PageReader read(OutputLocation location, List<Integer> buckets) {
    RemoteReader reader = new RemoteReader(context, location, buckets);
    context.runOnContext(
        now -> reader.start(Future.succeededFuture(location.uri()).compose(this::request)));
    return reader;
  }

  private Future<HttpClientRequest> request(String uri) {
    if (tls != null && !uri.startsWith("https:")) {
      return Future.failedFuture("the node does not use TLS");
    }
    return client()
        .request(new RequestOptions().setMethod(HttpMethod.POST).setAbsoluteURI(uri + Wire.PATH));
  }

  private HttpClient client() {
    if (client == null) {
      HttpClientOptions options =
          new HttpClientOptions()
              .setConnectTimeout(CONNECT_TIMEOUT_MILLIS)
              .setMaxChunkSize(Wire.CHUNK_BYTES);
      if (tls != null) {
        Wire.secure(options, tls);
      }
      PoolOptions pool = new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS_PER_NODE);
      client = context.owner().createHttpClient(options, pool);
    }
    return client;
  }

  public void close() {
    context.runOnContext(
        now -> {
          if (client != null) {
            client.close();
          }
        });
  }
}
