package dev.stretto.exchange.http;

import static dev.stretto.exchange.TestPages.attempt;
import static dev.stretto.exchange.TestPages.page;
import static dev.stretto.exchange.TestPages.range;
import static dev.stretto.exchange.TestPages.readAll;
import static dev.stretto.exchange.TestPages.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.exchange.Exchange;
import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.PageReader;
import dev.stretto.exchange.buffer.OutputBuffer;
import dev.stretto.exchange.page.PageFormat;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.settings.TlsSettings;
import dev.stretto.model.task.OutputLocation;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamTest {
  private static final NodeId PRODUCER = new NodeId("maker");
  private static final List<Integer> FIRST = List.of(0);

  @TempDir Path folder;
  private final Vertx vertx = Vertx.vertx();
  private final Exchange consumer = exchange("taker", 0, null);

  @AfterEach
  void close() {
    vertx.close().await();
  }

  private Exchange exchange(String node, long memory, TlsSettings tls) {
    Exchange exchange =
        new Exchange(vertx, new NodeId(node), new Exchange.Limits(memory, 1 << 30), tls);
    exchange.spillTo(() -> folder);
    return exchange;
  }

  private Exchange producer(long memory, TlsSettings tls) {
    Exchange producer = exchange(PRODUCER.value(), memory, tls);
    producer.listen("127.0.0.1", 0).await();
    return producer;
  }

  private static OutputLocation at(Exchange producer, int task) {
    return new OutputLocation(attempt(task), PRODUCER, producer.uri());
  }

  @Test
  void streamsChosenBucketsFromMemoryAndDiskAsTheyAreMade() {
    Exchange producer = producer(1 << 20, null);
    PageReader reader = consumer.read(at(producer, 0), List.of(1));
    OutputBuffer buffer = producer.outputs().create(attempt(0), 2, false);
    buffer.add(1, page(0, 10));
    assertThat(values(reader.next(1).await().pages())).isEqualTo(range(0, 10));

    for (int from = 10; from < 500_010; from += 50_000) {
      buffer.add(0, page(-5, 0));
      buffer.add(1, page(from, from + 50_000));
    }
    buffer.finish();

    assertThat(buffer.spilledBytes()).isPositive();
    assertThat(readAll(reader)).isEqualTo(range(10, 500_010));
  }

  @Test
  void aReaderThatStopsHoldsTheRestBackAtItsProducer() {
    Exchange producer = producer(1 << 30, null);
    OutputBuffer buffer = producer.outputs().create(attempt(0), 1, true);
    byte[] page = page(0, 100_000);
    IntStream.range(0, 200).forEach(i -> buffer.add(0, page));
    buffer.finish();
    OutputBuffer beside = producer.outputs().create(attempt(1), 1, false);
    IntStream.range(0, 200).forEach(i -> beside.add(0, page));
    beside.finish();

    PageReader slow = consumer.read(at(producer, 0), FIRST);
    long rows = PageFormat.rows(slow.next(1).await().pages().get(0));
    assertThat(count(consumer.read(at(producer, 1), FIRST))).isEqualTo(20_000_000);

    assertThat(producer.outputs().memoryBytes() - beside.bytes()).isGreaterThan(buffer.bytes() / 2);
    assertThat(rows + count(slow)).isEqualTo(20_000_000);
  }

  private static long count(PageReader reader) {
    long rows = 0;
    for (boolean last = false; !last; ) {
      PageReader.Chunk chunk = reader.next(1 << 20).await();
      rows += chunk.pages().stream().mapToLong(PageFormat::rows).sum();
      last = chunk.last();
    }
    return rows;
  }

  @Test
  void openStreamsDoNotHoldUpANewOne() {
    Exchange producer = producer(1 << 20, null);
    IntStream.range(1, 100).forEach(task -> consumer.read(at(producer, task), FIRST).next(1));
    producer.outputs().create(attempt(0), 1, false).finish();
    assertThat(readAll(consumer.read(at(producer, 0), FIRST))).isEmpty();
  }

  @Test
  void outputThatIsReleasedMidStreamOrBeforeIsLost() {
    Exchange producer = producer(1 << 20, null);
    producer.outputs().create(attempt(0), 1, false).add(0, page(0, 10));
    PageReader reader = consumer.read(at(producer, 0), FIRST);
    reader.next(1).await();
    producer.outputs().release(attempt(0));

    assertLost(reader, "");
    assertLost(consumer.read(at(producer, 0), FIRST), "410");
  }

  @Test
  void aNodeThatIsGoneOrHasBeenReplacedIsLost() {
    Exchange producer = producer(0, null);
    assertLost(
        consumer.read(new OutputLocation(attempt(0), new NodeId("older"), producer.uri()), FIRST),
        "410");
    producer.close().await();
    assertLost(consumer.read(at(producer, 0), FIRST), "");
  }

  @Test
  void aStreamMustEndWithItsRowCount() {
    byte[] page = page(0, 10);
    Buffer rows =
        Buffer.buffer(Wire.frame(Wire.ALIVE))
            .appendBytes(Wire.frame(page.length))
            .appendBytes(page);

    assertThat(readAll(answeredBy(rows.copy().appendBytes(Wire.end(10))))).isEqualTo(range(0, 10));
    assertLost(answeredBy(rows), "without its trailer");
    assertLost(answeredBy(rows.slice(0, 100)), "without its trailer");
    assertLost(
        answeredBy(rows.copy().appendBytes(Wire.end(11))), "11 rows were sent, but 10 arrived");
  }

  private PageReader answeredBy(Buffer body) {
    int port =
        vertx
            .createHttpServer()
            .requestHandler(request -> request.response().end(body))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    return consumer.read(
        new OutputLocation(attempt(0), PRODUCER, "http://127.0.0.1:" + port), FIRST);
  }

  @Test
  void refusesBrowsersAndMalformedRequests() {
    RequestOptions post =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setAbsoluteURI(producer(0, null).uri() + Wire.PATH);
    assertThat(status(post, "{]")).isEqualTo(400);
    assertThat(status(post, "{}")).isEqualTo(400);
    assertThat(status(post.putHeader("Origin", "http://example.com"), "{}")).isEqualTo(403);
  }

  private int status(RequestOptions options, String body) {
    HttpClient client = vertx.createHttpClient();
    int status =
        client
            .request(options)
            .compose(request -> request.send(body))
            .map(HttpClientResponse::statusCode)
            .await();
    client.close();
    return status;
  }

  @Test
  void withTlsOnlyNodesOfTheSameAuthorityAreServed() throws Exception {
    TlsSettings member = selfSigned("member");
    TlsSettings stranger = selfSigned("stranger");
    Exchange producer = producer(1 << 20, member);
    OutputBuffer buffer = producer.outputs().create(attempt(0), 1, false);
    buffer.add(0, page(0, 10));
    buffer.finish();

    assertThat(producer.uri()).startsWith("https://");
    assertThat(readAll(exchange("a", 0, member).read(at(producer, 0), FIRST)))
        .isEqualTo(range(0, 10));
    TlsSettings untrusted =
        new TlsSettings(stranger.certificate(), stranger.key(), member.certificate());
    TlsSettings distrusting =
        new TlsSettings(member.certificate(), member.key(), stranger.certificate());
    assertLost(exchange("b", 0, untrusted).read(at(producer, 0), FIRST), "");
    assertLost(exchange("c", 0, distrusting).read(at(producer, 0), FIRST), "");
  }

  private TlsSettings selfSigned(String name) throws Exception {
    Path store = folder.resolve(name + ".p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-keystore", store.toString(), "-dname", "CN=" + name));
    keytool.addAll(
        List.of(
            "-genkeypair -keyalg EC -alias node -storepass secret -ext san=ip:127.0.0.1"
                .split(" ")));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    Path certificate = pem(name + ".crt", "CERTIFICATE", keys.getCertificate("node").getEncoded());
    Path key = pem(name + ".key", "PRIVATE KEY", keys.getKey("node", password).getEncoded());
    return new TlsSettings(certificate, key, certificate);
  }

  private Path pem(String file, String label, byte[] der) throws IOException {
    return Files.writeString(
        folder.resolve(file),
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
  }

  private static void assertLost(PageReader reader, String reason) {
    assertThatThrownBy(() -> readAll(reader))
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(
            LostOutputException.class, lost -> assertThat(lost.producer()).isEqualTo(attempt(0)));
  }
}
