package dev.stretto.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.QueryFailedException;
import dev.stretto.launcher.client.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that name a file beside the catalog's folder, on a server that may write. */
class FolderFenceTest {
  private static final String SECRET = "word\nswordfish\n";

  @TempDir private static Path root;
  private static TestCluster server;

  @BeforeAll
  static void start() throws IOException {
    Path data = Files.createDirectory(root.resolve("data"));
    Files.writeString(root.resolve("secret.csv"), SECRET);
    Files.writeString(data.resolve("open.csv"), "word\nhello\n");
    Files.createSymbolicLink(data.resolve("link.csv"), root.resolve("secret.csv"));
    Files.createSymbolicLink(data.resolve("up"), root);
    server = new TestCluster(0, settings -> settings.set("data", data).set("writable", true));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void nothingOutsideHasChanged() throws IOException {
    try (Stream<Path> outside = Files.list(root)) {
      assertThat(outside)
          .containsExactlyInAnyOrder(root.resolve("data"), root.resolve("secret.csv"));
    }
    assertThat(root.resolve("secret.csv")).hasContent(SECRET);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM \"../secret\"",
        "SELECT * FROM \"ROOT/secret.csv\"",
        "SELECT * FROM files.\"..\".secret",
        "SELECT * FROM link",
        "SELECT * FROM up",
        "SELECT * FROM read_csv('ROOT/secret.csv')",
        "SELECT read_text('ROOT/secret.csv')",
        "COPY open TO 'ROOT/copy.csv'",
        "CREATE TABLE \"../made\" AS SELECT 1 AS x",
        "CREATE TABLE \"ROOT/made\" AS SELECT 1 AS x",
        "CREATE TABLE \"up/made\" AS SELECT 1 AS x",
        "CREATE TABLE made WITH (external_location = 'ROOT/made') AS SELECT 1 AS x",
        "CREATE VIEW \"../made\" AS SELECT 1 AS x",
        "CREATE SCHEMA files.\"../made\"",
        "INSERT INTO up VALUES 'x'",
        "DROP TABLE \"../secret\"",
        "DROP TABLE up"
      })
  void isRefused(String sql) {
    assertThatThrownBy(() -> query(sql.replace("ROOT", root.toString())))
        .isInstanceOf(QueryFailedException.class)
        .hasMessageNotContaining("swordfish")
        .hasMessageNotContaining("GENERIC_INTERNAL_ERROR");
  }

  @Test
  void aPartitionValueStaysAValue() {
    query(
        "CREATE TABLE parts WITH (partitioned_by = ARRAY['p']) AS SELECT 1 AS x, '/../../../made' AS p");
    assertThat(query("SELECT p FROM parts").rows().get(0).get(0).asText())
        .isEqualTo("/../../../made");
  }

  @Test
  void aLiteralOrANameStaysText() {
    String text = "x' FROM read_csv('" + root + "/secret.csv') --";
    String sql =
        "SELECT word || '%s' AS \"%s\" FROM open"
            .formatted(text.replace("'", "''"), "a\"\" " + text);
    assertThat(query(sql).rows().get(0).get(0).asText()).isEqualTo("hello" + text);
  }

  private static Result query(String sql) {
    return server.coordinator().query(sql);
  }
}
