package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.stretto.catalog.Connector;
import dev.stretto.catalog.Glance;
import dev.stretto.catalog.files.FilesConnector;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Page;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.table.CatalogConfig;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries over a table whose listing stops after its first file, until the test lets it go on. */
class SlowListingTest {
  private static final ClientSession SESSION =
      TestCluster.session().catalog("files").schema("default");

  @TempDir static Path folder;
  private static TestCluster cluster;

  private final CompletableFuture<Void> listingHeld = new CompletableFuture<>();
  private final CountDownLatch listingMayGoOn = new CountDownLatch(1);
  private final CompletableFuture<Void> listingInterrupted = new CompletableFuture<>();
  private final BlockingQueue<JsonObject> tasks = new LinkedBlockingQueue<>();
  private final List<Page> pages = new CopyOnWriteArrayList<>();
  private MessageConsumer<JsonObject> subscription;

  @BeforeAll
  static void start() {
    cluster =
        new TestCluster(
            0, settings -> settings.set("data", folder.toString()).set("writable", true));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void holdListings() {
    CatalogConfig config =
        new CatalogConfig("files", "files", Map.of("default", folder.toString()), true);
    Connector files = new FilesConnector(config, Duration.ZERO);
    InvocationHandler holding =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("glance")
                ? files.glance((String) arguments[0], (String) arguments[1]).map(this::held)
                : method.invoke(files, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    cluster.coordinator().catalogs().plug(config, Reflection.newProxy(Connector.class, holding));
    subscription =
        cluster
            .coordinator()
            .vertx()
            .eventBus()
            .consumer(Addresses.TASK_STATUS, event -> tasks.add(event.body()));
    subscription.completion().await();
  }

  @AfterEach
  void letGo() {
    listingMayGoOn.countDown();
    subscription.unregister().await();
  }

  private Glance held(Glance glance) {
    return glance.rest() == null
        ? glance
        : new Glance(
            glance.table(),
            () -> {
              listingHeld.complete(null);
              try {
                listingMayGoOn.await();
              } catch (InterruptedException e) {
                listingInterrupted.complete(null);
                Thread.currentThread().interrupt();
              }
              return glance.rest().finish();
            });
  }

  private static void table(String name, String... files) throws IOException {
    Path table = Files.createDirectory(folder.resolve(name));
    for (int i = 0; i < files.length; i++) {
      Files.writeString(table.resolve(i + ".csv"), files[i]);
    }
  }

  private CompletableFuture<String> begin(String sql) {
    CompletableFuture<String> rows =
        CompletableFuture.supplyAsync(
            () -> {
              cluster.coordinator().client().stream(sql, SESSION, pages::add);
              return pages.stream().flatMap(page -> page.rows().stream()).toList().toString();
            },
            task -> new Thread(task).start());
    listingHeld.orTimeout(1, TimeUnit.MINUTES).join();
    return rows;
  }

  private JsonObject awaitTask(TaskState state) throws InterruptedException {
    while (true) {
      JsonObject event = Objects.requireNonNull(tasks.poll(1, TimeUnit.MINUTES));
      if (event.getString("queryId").equals(pages.get(0).id())
          && event.getJsonObject("status").getString("state").equals(state.name())) {
        return event;
      }
    }
  }

  private String letListingEnd(CompletableFuture<String> rows) {
    assertThat(rows).isNotDone();
    assertThat(pages).allMatch(page -> page.columns() == null && page.rows().isEmpty());
    listingMayGoOn.countDown();
    return rows.orTimeout(1, TimeUnit.MINUTES).join();
  }

  @Test
  void tasksFinishBeforeTheListingDoes() throws Exception {
    table("plain", "n\n1\n", "n\n2\n", "n\n3\n", "n\n4\n");
    CompletableFuture<String> rows = begin("SELECT count(*), sum(n) FROM plain");

    awaitTask(TaskState.FINISHED);
    assertThat(letListingEnd(rows)).isEqualTo("[[4, 10]]");
  }

  @Test
  void aLateFileStillAddsItsColumnAndWidensAType() throws Exception {
    table("wider", "n\n1\n", "n\n2\n", "n\n3\n", "n,note\n4.5,x\n");
    CompletableFuture<String> rows = begin("SELECT * FROM wider ORDER BY n DESC LIMIT 2");

    awaitTask(TaskState.FINISHED);
    assertThat(letListingEnd(rows)).isEqualTo("[[4.5, \"x\"], [3.0, null]]");
  }

  @Test
  void aColumnThatOnlyALateFileHasIsFound() throws Exception {
    table("late", "n\n1\n", "n\n2\n", "n\n3\n", "n,note\n4,x\n");

    assertThat(letListingEnd(begin("SELECT max(note) FROM late"))).isEqualTo("[[\"x\"]]");
  }

  @Test
  void aFailureUnderTheWrongTypeIsNotReported() throws Exception {
    table("halves", "n\n1\n", "n\n2\n", "n\n2\n", "n\n0.5\n");
    CompletableFuture<String> rows = begin("SELECT min(1 / (n / 2)) FROM halves");

    awaitTask(TaskState.FAILED);
    assertThat(letListingEnd(rows)).isEqualTo("[[1.0]]");
  }

  @Test
  void aFailureUnderTheRightTypeIs() throws Exception {
    table("zeros", "n\n0\n", "n\n1\n", "n\n2\n", "n\n3\n");
    CompletableFuture<String> rows = begin("SELECT min(1 / n) FROM zeros");

    awaitTask(TaskState.FAILED);
    assertThatThrownBy(() -> letListingEnd(rows)).hasMessageContaining("zero");
  }

  @Test
  void onlyTheRightPlansWriteIsCommitted() throws Exception {
    table("source", "n\n1\n", "n\n2\n", "n\n3\n", "n\n0.5\n");
    CompletableFuture<String> rows = begin("CREATE TABLE copy AS SELECT * FROM source");

    awaitTask(TaskState.FINISHED);
    assertThat(folder.resolve("copy")).doesNotExist();
    assertThat(letListingEnd(rows)).isEqualTo("[[4]]");
    assertThat(cluster.query("SELECT sum(n) FROM copy", SESSION).rows()).hasToString("[[6.5]]");
  }

  @Test
  void cancelingStopsTheListing() throws Exception {
    table("unwanted", "n\n1\n", "n\n2\n", "n\n3\n", "n\n4\n");
    CompletableFuture<String> rows = begin("SELECT sum(n) FROM unwanted");

    cluster
        .coordinator()
        .client()
        .cancel(awaitTask(TaskState.FINISHED).getString("queryId"), SESSION);
    assertThatThrownBy(rows::join).hasMessageContaining("cancel");
    assertThat(listingInterrupted).succeedsWithin(Duration.ofMinutes(1));
  }
}
