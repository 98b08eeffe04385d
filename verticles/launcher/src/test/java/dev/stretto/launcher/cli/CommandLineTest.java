package dev.stretto.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
  private record Run(int exitCode, String out, String err) {}

  @Test
  void anEmbeddedQueryReadsAFolder(@TempDir Path data) throws IOException {
    Files.writeString(data.resolve("pets.csv"), "name,legs\nRex,4\nTweety,2\n");

    assertThat(
            run(
                "query",
                "--data",
                data.toString(),
                "SELECT name, legs, NULL AS tail FROM pets ORDER BY name"))
        .isEqualTo(
            new Run(
                0,
                """
         name   | legs | tail
        --------+------+------
         Rex    |    4 | NULL
         Tweety |    2 | NULL
        (2 rows)
        """,
                ""));
  }

  @Test
  void statementsShareASession() {
    assertThat(
            remote(
                "--format",
                "csv",
                "USE tpch.tiny; PREPARE p FROM SELECT name FROM region WHERE regionkey = ?; EXECUTE p USING 2;"))
        .isEqualTo(new Run(0, "name\nASIA\n", "USE\nPREPARE\n"));
  }

  @Test
  void csvKeepsTextAsText() {
    assertThat(remote("--format", "csv", "SELECT '=1+1' a, -1 b, 'x,\"y' c, '' d, NULL e").out())
        .isEqualTo("a,b,c,d,e\n'=1+1,-1,\"x,\"\"y\",\"\",\n");
    assertThat(remote("--format", "raw-csv", "SELECT '=1+1' a").out()).isEqualTo("a\n=1+1\n");
  }

  @Test
  void jsonKeepsColumnsOfOneName() {
    assertThat(remote("--format", "json", "SELECT 1 a, ARRAY['x'] a").out())
        .isEqualTo("{\"a\":1,\"a_2\":[\"x\"]}\n");
  }

  @Test
  void aTableSpellsOutControlCharacters() {
    assertThat(remote("SELECT chr(27) || '[2J' AS text").out())
        .contains("\\x1b[2J")
        .doesNotContain("\033");
  }

  @Test
  void anErrorPointsAtItsPlace() {
    Run run = remote("SELECT name\nFROM tpch.tiny.region WHERE nope = 1");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err())
        .contains("line 2:29")
        .endsWith(
            """
          FROM tpch.tiny.region WHERE nope = 1
                                      ^
        """);
  }

  @Test
  void watchFollowsAQueryToItsEnd() {
    TestCluster server = TestCluster.server();
    String id = server.query("SELECT count(*) FROM nation", TestCluster.session()).queryId();

    assertThat(run("watch", "--server", server.uri().toString(), id).out())
        .contains(id + " query FINISHED: SELECT count(*) FROM nation", "stage 0 FINISHED");
  }

  @Test
  void aTakenPortGetsOneLine() {
    String port = Integer.toString(TestCluster.server().uri().getPort());

    assertRefused("Cannot listen on 127.0.0.1:" + port, "server", "--port", port);
    assertRefused(
        "Cannot listen for the cluster on 127.0.0.1:" + port,
        "coordinator",
        "--cluster-port",
        port);
  }

  @Test
  void aBadSettingGetsOneLine(@TempDir Path folder) throws IOException {
    assertRefused(
        "Unknown setting http.prot",
        "server",
        "--conf",
        Files.writeString(folder.resolve("a.yaml"), "http:\n  prot: 1\n").toString());
    assertRefused(
        "b.yaml, line",
        "server",
        "--conf",
        Files.writeString(folder.resolve("b.yaml"), "http: [\nport").toString());
    assertRefused("Bad setting worker.memory: expected a size", "server", "--memory", "lots");
    assertRefused("Bad setting http.port", "server", "--set", "http.port=high");
    assertRefused("is not a folder", "server", "--data", folder.resolve("absent").toString());
    assertRefused("needs --join", "worker");
    assertRefused("expected HOST:PORT", "worker", "--join", "localhost");
    assertRefused("Unknown option", "server", "--prot");
  }

  @Test
  void aNodeWillNotListenBeyondLoopbackUnprotected() {
    assertRefused("without http.tls and http.password_file", "server", "--host", "0.0.0.0");
    assertRefused("without cluster.tls", "worker", "--host", "0.0.0.0", "--join", "127.0.0.1:1");
  }

  private static void assertRefused(String message, String... arguments) {
    Run run = run(arguments);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message).hasLineCount(1);
  }

  private static Run remote(String... arguments) {
    return run(
        Stream.concat(
                Stream.of("query", "--server", TestCluster.server().uri().toString()),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static Run run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode = Main.run(arguments, new PrintWriter(out), new PrintWriter(err));
    return new Run(exitCode, out.toString(), err.toString());
  }
}
