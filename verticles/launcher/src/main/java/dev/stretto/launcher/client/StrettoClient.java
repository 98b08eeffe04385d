package dev.stretto.launcher.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.model.message.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A blocking client of one server. Call it from threads that are not Vert.x's. */
public final class StrettoClient {
  private static final int MAX_CONNECTIONS = 64;
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final String EVENT_DATA = "data:";

  /** The server could not be reached, or refused the request. */
  public static final class ServerException extends RuntimeException {
    ServerException(String message) {
      super(message);
    }
  }

  private final HttpClient http;
  private final URI server;
  private final @Nullable SocketAddress socket;

  private StrettoClient(
      Vertx vertx, URI server, @Nullable SocketAddress socket, HttpClientOptions options) {
    this.http =
        vertx.createHttpClient(
            options.setMaxHeaderSize(MAX_HEADER_BYTES),
            new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
    this.server = server;
    this.socket = socket;
  }

  /**
   * @param authority a PEM certificate to trust in place of the system's
   */
  public static StrettoClient of(Vertx vertx, URI server, @Nullable Path authority) {
    HttpClientOptions options = new HttpClientOptions();
    if (authority != null) {
      options.setTrustOptions(new PemTrustOptions().addCertPath(authority.toString()));
    }
    return new StrettoClient(vertx, server, null, options);
  }

  public static StrettoClient overSocket(Vertx vertx, Path socket) {
    return new StrettoClient(
        vertx,
        URI.create("http://localhost"),
        SocketAddress.domainSocketAddress(socket.toString()),
        new HttpClientOptions());
  }

  /** Runs the statement and holds its whole answer in memory. */
  public Result query(String sql, ClientSession session) {
    List<List<JsonNode>> rows = new ArrayList<>();
    List<Page.ResultColumn> columns = new ArrayList<>();
    Page last =
        stream(
            sql,
            session,
            page -> {
              if (columns.isEmpty() && page.columns() != null) {
                columns.addAll(page.columns());
              }
              rows.addAll(page.rows());
            });
    return new Result(last.id(), columns, rows);
  }

  /** Runs the statement, hands over each page as it comes, and returns the last. */
  public Page stream(String sql, ClientSession session, Consumer<Page> reader) {
    Page page = page(request(HttpMethod.POST, "/v1/statement", session, sql));
    while (true) {
      if (page.error() != null) {
        throw new QueryFailedException(page.error());
      }
      try {
        reader.accept(page);
      } catch (RuntimeException e) {
        cancel(page.id(), session);
        throw e;
      }
      if (page.nextUri() == null) {
        return page;
      }
      page = page(request(HttpMethod.GET, page.nextUri(), session, ""));
    }
  }

  public void cancel(String queryId, ClientSession session) {
    request(HttpMethod.DELETE, "/v1/query/" + queryId, session, "");
  }

  /** Reads an endpoint that answers with JSON. */
  public JsonNode get(String path, ClientSession session) {
    return parse(request(HttpMethod.GET, path, session, ""), JsonNode.class);
  }

  /**
   * Hands over each server-sent event, on an event loop, until the stream ends or the reader
   * returns false.
   */
  public void follow(String path, ClientSession session, Predicate<JsonNode> reader) {
    await(
        send(
            HttpMethod.GET,
            path,
            session,
            "",
            response -> {
              Promise<Void> done = Promise.promise();
              response.end().onComplete(ended -> done.tryComplete(), done::tryFail);
              response.handler(
                  RecordParser.newDelimited(
                      "\n",
                      line -> {
                        if (line.toString().startsWith(EVENT_DATA)
                            && !reader.test(
                                parse(
                                    line.slice(EVENT_DATA.length(), line.length()),
                                    JsonNode.class))) {
                          done.tryComplete();
                          response.request().reset();
                        }
                      }));
              return done.future();
            }));
  }

  private Buffer request(HttpMethod method, String path, ClientSession session, String body) {
    return await(
        send(
            method,
            path,
            session,
            body,
            response -> {
              session.update(response.headers());
              return response.body();
            }));
  }

  private <T> Future<T> send(
      HttpMethod method,
      String path,
      ClientSession session,
      String body,
      Function<HttpClientResponse, Future<T>> reader) {
    RequestOptions options =
        new RequestOptions()
            .setMethod(method)
            .setAbsoluteURI(server.resolve(path).toString())
            .setServer(socket)
            .setHeaders(session.headers());
    return http.request(options)
        .compose(
            request ->
                request
                    .send(body)
                    .compose(
                        response ->
                            response.statusCode() < 300
                                ? reader.apply(response)
                                : refusal(response)));
  }

  private static <T> Future<T> refusal(HttpClientResponse response) {
    String status = response.statusCode() + " " + response.statusMessage();
    return response
        .body()
        .compose(text -> Future.failedFuture(status + ": " + text.toString().strip()));
  }

  private <T> T await(Future<T> response) {
    return response
        .recover(
            cause -> Future.failedFuture(new ServerException(server + ": " + cause.getMessage())))
        .await();
  }

  private Page page(Buffer body) {
    return parse(body, Page.class);
  }

  private <T> T parse(Buffer body, Class<T> type) {
    try {
      return Json.MAPPER.readValue(body.getBytes(), type);
    } catch (IOException e) {
      throw new ServerException(server + " does not answer as a Stretto server does");
    }
  }
}
