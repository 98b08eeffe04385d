package dev.stretto.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.exchange.Pages;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.message.Dispatching.QueryFailed;
import dev.stretto.model.message.Scheduling.AbortQuery;
import dev.stretto.model.message.Scheduling.FetchResults;
import dev.stretto.model.message.Scheduling.StartQuery;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class StreamEndpointTest extends DispatchFixture {
  private static final String ARROW = "application/vnd.apache.arrow.stream";

  @Test
  void acceptChoosesTheFormat() throws Exception {
    start();
    HttpResponse<String> json =
        call(
            "POST",
            "/v1/query",
            "\uFEFFanswer",
            "Content-Type",
            "application/x-www-form-urlencoded",
            "Accept",
            "*/*");

    assertThat(json.body())
        .isEqualTo(
            "{\"id\":\""
                + json.headers().firstValue("X-Stretto-Query-Id").orElseThrow()
                + "\",\"columns\":[{\"name\":\"n\",\"type\":\"bigint\"}],\"data\":[[42]]}\n");
    assertThat(
            call("POST", "/v1/query", "answer", "Accept", "application/json;q=0.5, text/csv")
                .body())
        .isEqualTo("n\n42\n");
    assertThat(call("POST", "/v1/query?format=csv", "answer;\r\n").body()).isEqualTo("n\n42\n");
    assertThat(call("POST", "/v1/query", "answer", "Accept", "image/png").statusCode())
        .isEqualTo(406);
  }

  @Test
  void pagesJoinIntoOneDocument() throws Exception {
    start();

    assertThat(
            new JsonObject(Buffer.buffer(streamThreePages("application/json")))
                .getJsonArray("data")
                .encode())
        .isEqualTo("[[1],[2],[3],[4]]");
    assertThat(streamThreePages("text/csv")).asString().isEqualTo("n\n1\n2\n3\n4\n");
    assertThat(readArrow(streamThreePages(ARROW))).isEqualTo("n[1, 2]n[3]n[4]");
  }

  @Test
  void anEarlyFailureIsAnErrorStatus() {
    start();
    HttpResponse<String> response = call("POST", "/v1/query", "nonsense", "Accept", "text/csv");

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(errorName(new JsonObject(response.body()))).isEqualTo("SYNTAX_ERROR");
  }

  @Test
  void aLateFailureBreaksBothTheTransferAndTheDocument() throws Exception {
    start();

    assertThatThrownBy(() -> new JsonObject(Buffer.buffer(failAfterFirstRows("application/json"))))
        .isInstanceOf(DecodeException.class);
    assertThat(failAfterFirstRows("text/csv"))
        .asString()
        .isEqualTo("n\n1\n\n\"Query failed with DIVISION_BY_ZERO: Division by zero\n");
    byte[] arrow = failAfterFirstRows(ARROW);
    assertThatThrownBy(() -> readArrow(arrow)).isInstanceOf(IOException.class);
  }

  @Test
  void closingTheConnectionCancelsTheQuery() throws Exception {
    start();
    Socket socket = postAndNeverRead();
    cluster.await(StartQuery.class);
    socket.close();

    assertThat(cluster.await(AbortQuery.class).reason().code()).isEqualTo(ErrorCode.USER_CANCELED);
  }

  @Test
  void aClientThatStopsReadingStopsTheFetchesAndIsAbandoned() throws Exception {
    start(Map.of("clientTimeout", Duration.ofMillis(300)));
    cluster.answerFetches(FakeCluster.page(Long.MAX_VALUE / 2, 50_000), false);

    try (Socket socket = postAndNeverRead()) {
      assertThat(cluster.await(AbortQuery.class).reason().code())
          .isEqualTo(ErrorCode.ABANDONED_QUERY);
    }
    assertThat(cluster.unread(FetchResults.class)).isLessThan(40);
  }

  private Socket postAndNeverRead() throws IOException {
    Socket socket = new Socket("127.0.0.1", dispatch.port());
    socket
        .getOutputStream()
        .write(
            "POST /v1/query HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\nrun"
                .getBytes(StandardCharsets.UTF_8));
    return socket;
  }

  private byte[] streamThreePages(String accept) throws InterruptedException {
    var response =
        HTTP.sendAsync(
            request("POST", "/v1/query", "run", "Accept", accept),
            HttpResponse.BodyHandlers.ofByteArray());
    cluster.deliver(false, FakeCluster.page(1, 2), FakeCluster.page(3, 1));
    cluster.deliver(false, FakeCluster.page(4, 1));
    cluster.deliver(true);
    return response.join().body();
  }

  /** What arrived before the transfer broke. */
  private byte[] failAfterFirstRows(String accept) throws Exception {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    CompletableFuture<Void> began = new CompletableFuture<>();
    var response =
        HTTP.sendAsync(
            request("POST", "/v1/query", "run", "Accept", accept),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part -> {
                  part.ifPresent(received::writeBytes);
                  began.complete(null);
                }));
    cluster.deliver(false, FakeCluster.page(1, 1));
    began.join();
    cluster.tell(
        new QueryFailed(
            cluster.await(FetchResults.class).query(),
            Failure.of(ErrorCode.DIVISION_BY_ZERO, "Division by zero")));
    assertThatThrownBy(response::join).hasCauseInstanceOf(IOException.class);
    return received.toByteArray();
  }

  private static String readArrow(byte[] stream) throws IOException {
    StringBuilder batches = new StringBuilder();
    try (ArrowReader reader = Pages.open(stream)) {
      while (reader.loadNextBatch()) {
        FieldVector vector = reader.getVectorSchemaRoot().getVector(0);
        batches.append(vector.getName()).append(vector);
      }
    }
    return batches.toString();
  }
}
