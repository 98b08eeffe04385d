package dev.stretto.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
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
  void theConfFileNamesCatalogsAndSaysWhichAreWritable(@TempDir Path root) throws IOException {
    Path raw = Files.createDirectory(root.resolve("raw"));
    Path clean = Files.createDirectory(root.resolve("clean"));
    Files.writeString(raw.resolve("pets.tsv"), "name\tlegs\nRex\t4\n");
    Path conf =
        Files.writeString(
            root.resolve("conf.yaml"),
            """
            catalogs:
              inbox: {schemas: {raw: '%s'}}
              lake: {writable: true, schemas: {clean: '%s'}}
            """
                .formatted(raw, clean));

    Run run =
        run(
            "query",
            "--conf=" + conf,
            "--format=csv",
            "CREATE TABLE lake.clean.pets AS SELECT * FROM inbox.raw.pets; SELECT * FROM lake.clean.pets; DROP TABLE inbox.raw.pets");
    assertThat(run.out()).endsWith("name,legs\nRex,4\n");
    assertThat(run.err()).contains("'inbox' is read-only");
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
        "--port=0",
        "--cluster-port",
        port);
  }

  @Test
  void aBadSettingGetsOneLine(@TempDir Path folder) throws IOException {
    Path typo = Files.writeString(folder.resolve("a.yaml"), "http:\n  prot: 1\n");
    Path broken = Files.writeString(folder.resolve("b.yaml"), "http: [\nport");
    assertQueryRefused("Unknown setting http.prot", "--conf=" + typo);
    assertQueryRefused("b.yaml, line", "--conf=" + broken);
    assertQueryRefused("Cannot read " + folder, "--conf=" + folder);
    assertQueryRefused("Bad setting worker.memory: expected a size", "--memory=lots");
    assertQueryRefused("Bad setting http.port", "--set=http.port=high");
    assertQueryRefused("port must be from 0 to 65535", "--set=http.port=99999");
    assertQueryRefused(
        "Bad setting planner: threads must be at least 1", "--set=planner.threads=0");
    assertQueryRefused("history must be at least 0", "--set=http.history=-1");
    assertQueryRefused("is not a folder", "--data=" + folder.resolve("absent"));
    assertQueryRefused("worker.spill_directory", "--set=worker.spill_directory=" + typo);
    assertRefused(
        "needs a certificate and a key", "server", "--port=0", "--set=http.tls.key=a.key");
    assertRefused("needs --join", "worker");
    assertRefused("expected HOST:PORT", "worker", "--join", "localhost");
  }

  @Test
  void aSlipOnTheCommandLineGetsOneLine(@TempDir Path folder) throws IOException {
    Path latin1 =
        Files.writeString(folder.resolve("q.sql"), "SELECT 'é'", StandardCharsets.ISO_8859_1);
    String server = "--server=" + TestCluster.server().uri();
    assertRefused("Unknown command 'qeury'; expected one of query, server", "qeury");
    assertRefused("put the SQL in quotes", "query", "SELECT", "1");
    assertRefused("no SQL", "query", " ");
    assertRefused("q.sql: it is not UTF-8", "query", "--file=" + latin1);
    assertQueryRefused("Unknown option", "--prot");
    assertQueryRefused("[table, csv, raw-csv, json]", "--format=xml");
    assertQueryRefused(
        "--server takes a URL",
        "--server=jdbc:presto://" + TestCluster.server().uri().getAuthority());
    assertRefused("do not go with --server", "query", server, "--set=query_priority=2", "SELECT 1");
  }

  @Test
  void sqlMayStartWithAComment() {
    assertThat(remote("--format=csv", "-- a = b\nSELECT 1 AS n").out()).isEqualTo("n\n1\n");
  }

  @Test
  void aRowOfEmptyTextHasItsLine() {
    assertThat(remote("SELECT '' AS a").out()).isEqualTo(" a\n---\n\n(1 row)\n");
  }

  @Test
  void anEmbeddedQueryLeavesOutTheNetworkOfAServersConf(@TempDir Path folder) throws IOException {
    Path conf =
        Files.writeString(
            folder.resolve("server.yaml"),
            """
    http:
      tls: {certificate: absent.pem, key: absent.key}
      password_file: absent
      default_catalog: tpch
    cluster:
      port: %d
    """
                .formatted(TestCluster.server().uri().getPort()));
    assertThat(run("query", "--conf=" + conf, "--format=csv", "SELECT count(*) n FROM tiny.region"))
        .isEqualTo(new Run(0, "n\n5\n", ""));
  }

  /** The ports are taken, so that a node that got past its check could not listen either. */
  @Test
  void aNodeWillNotListenBeyondLoopbackUnprotected() {
    URI taken = TestCluster.server().uri();
    String everywhere = "--host=0.0.0.0";
    String clusterPort = "--cluster-port=" + taken.getPort();
    assertRefused(
        "without http.tls and http.password_file",
        "server",
        everywhere,
        "--port=" + taken.getPort());
    assertRefused(
        "without cluster.tls", "worker", everywhere, clusterPort, "--join=" + taken.getAuthority());
    assertRefused(
        "cluster.host must be one address",
        "coordinator",
        everywhere,
        clusterPort,
        "--port=" + taken.getPort(),
        "--set=trusted_network=true");
  }

  private static void assertQueryRefused(String message, String flag) {
    assertRefused(message, "query", flag, "SELECT 1");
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
