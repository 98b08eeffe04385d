package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.Role;
import dev.stretto.launcher.SelfSigned;
import dev.stretto.launcher.Stretto;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.config.Settings;
import dev.stretto.launcher.config.SettingsBuilder;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.ReplyException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A coordinator and two workers with mutual TLS, and nodes that lack their certificate. */
class ClusterTlsTest {
  private static final DeliveryOptions BRIEFLY = new DeliveryOptions().setSendTimeout(1_500);

  @TempDir private static Path folder;
  private static SelfSigned member;
  private static TestCluster cluster;
  private static Observer observer;

  @BeforeAll
  static void start() throws Exception {
    member = SelfSigned.create(folder, "member");
    cluster = new TestCluster(2, settings -> secured(settings, member));
    observer = new Observer(cluster.coordinator().vertx(), cluster.uri());
    echo(cluster.coordinator());
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void membersUseTheBusAndTheExchange() {
    Result result =
        cluster.query(
            "SELECT count(DISTINCT custkey) FROM orders", TestCluster.distributedSession());
    assertThat(result.rows().get(0).get(0).asInt()).isEqualTo(1_000);
    assertThat(
            observer.attempts(result.queryId()).stream().map(task -> task.get("node")).distinct())
        .hasSize(2);
    assertThat(ask(cluster.workers().get(0), cluster.coordinator(), new DeliveryOptions()))
        .isEqualTo("hello");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNodeWithNoCertificateOrAForeignOneIsShutOut(boolean hasCertificate) throws Exception {
    SettingsBuilder settings =
        Settings.builder()
            .set("cluster.join", cluster.coordinator().clusterAddress().orElseThrow());
    if (hasCertificate) {
      secured(settings, SelfSigned.create(folder, "stranger"));
    }
    try (Stretto stranger = Stretto.start(Role.WORKER, settings.build())) {
      AtomicInteger heardByStranger = echo(stranger);
      AtomicInteger heardByMember = echo(cluster.workers().get(1));
      assertThatThrownBy(() -> ask(stranger, cluster.workers().get(1), BRIEFLY))
          .isInstanceOf(ReplyException.class);
      assertThatThrownBy(() -> ask(cluster.coordinator(), stranger, BRIEFLY))
          .isInstanceOf(ReplyException.class);
      assertThat(heardByStranger).hasValue(0);
      assertThat(heardByMember).hasValue(0);
      assertThat(observer.workerIds()).hasSize(2).doesNotContain(stranger.id().value());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "https"})
  void theExchangeAnswersNoClientWithoutACertificate(String scheme) throws Exception {
    URI exchange = URI.create(observer.workers().get(0).path("uri").asText());
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(scheme + "://" + exchange.getAuthority())).build();
    HttpClient client = HttpClient.newBuilder().sslContext(member.trustingContext()).build();
    assertThat(exchange.getScheme()).isEqualTo("https");
    assertThatThrownBy(() -> client.send(request, HttpResponse.BodyHandlers.discarding()))
        .isInstanceOf(IOException.class);
  }

  /** Every node trusts the members' certificate, so it is the members that do the refusing. */
  private static SettingsBuilder secured(SettingsBuilder settings, SelfSigned identity) {
    return settings
        .set("cluster.tls.certificate", identity.certificate())
        .set("cluster.tls.key", identity.key())
        .set("cluster.tls.authority", member.certificate());
  }

  /** Gives the count of messages that reach the node. */
  private static AtomicInteger echo(Stretto node) {
    AtomicInteger heard = new AtomicInteger();
    node.vertx()
        .eventBus()
        .consumer(
            "echo." + node.id(),
            message -> {
              heard.incrementAndGet();
              message.reply(message.body());
            })
        .completion()
        .await();
    return heard;
  }

  private static Object ask(Stretto from, Stretto to, DeliveryOptions options) {
    return from.vertx().eventBus().request("echo." + to.id(), "hello", options).await().body();
  }
}
