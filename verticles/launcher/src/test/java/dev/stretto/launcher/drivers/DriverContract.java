package dev.stretto.launcher.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.TestCluster;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What both stock JDBC drivers must be able to do against a coordinator with two workers. */
abstract class DriverContract {
  /** Makes a worker compute the values, where the planner would answer constants by itself. */
  private static final String ON_A_WORKER = " FROM region WHERE regionkey = 0";

  private static final String SCALARS =
      """
      SELECT true, TINYINT '1', SMALLINT '2', 3, BIGINT '4', REAL '0.1', DOUBLE '2', nan(), DECIMAL '-12.30',
        CAST('a' AS char(3)), 'é😀', X'00ff', DATE '2024-01-31', TIME '13:45:00.000', TIMESTAMP '2024-01-31 13:45:00.123',
        UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59', JSON '{"a":1}', NULL""";

  private Connection connection;

  /** What follows {@code jdbc:} in the driver's URLs. */
  abstract String scheme();

  /** Has the driver report the query's id and state, each time that it hears from the server. */
  abstract void onProgress(Statement statement, BiConsumer<String, String> listener)
      throws SQLException;

  @BeforeEach
  void connect() throws SQLException {
    connection = connect(TestCluster.twoWorkers().uri(), Map.of("user", "ann"));
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void readsEveryScalarType() throws SQLException {
    for (String sql : List.of(SCALARS, SCALARS + ON_A_WORKER)) {
      List<Object> row = rows(sql).get(0);
      row.set(15, row.get(15).toString());
      assertThat(row)
          .containsExactly(
              true,
              (byte) 1,
              (short) 2,
              3,
              4L,
              0.1f,
              2d,
              Double.NaN,
              new BigDecimal("-12.30"),
              "a  ",
              "é😀",
              new byte[] {0, -1},
              Date.valueOf("2024-01-31"),
              Time.valueOf("13:45:00"),
              Timestamp.valueOf("2024-01-31 13:45:00.123"),
              "12151fd2-7586-11e9-8f9e-2a86e4085a59",
              "{\"a\":1}",
              null);
    }
  }

  @Test
  void readsZonedValuesAndIntervals() throws SQLException {
    String values =
        "SELECT TIMESTAMP '2024-01-31 13:45:00 Asia/Tokyo', TIME '13:45:00 +02:00', INTERVAL '1-2' YEAR TO MONTH, INTERVAL '3 4:5:6' DAY TO SECOND";
    for (String sql : List.of(values, values + ON_A_WORKER)) {
      try (ResultSet row = connection.createStatement().executeQuery(sql)) {
        row.next();
        assertThat(row.getTimestamp(1).toInstant()).isEqualTo("2024-01-31T04:45:00Z");
        assertThat(row.getTime(2).getTime()).isEqualTo(Duration.parse("PT11H45M").toMillis());
        assertThat(row.getObject(3)).hasToString("1-2");
        assertThat(row.getObject(4)).hasToString("3 04:05:06.000");
      }
    }
  }

  @Test
  void readsNestedTypes() throws SQLException {
    String sql =
        "SELECT ARRAY[1.5E0, NULL], MAP(ARRAY[7], ARRAY[ARRAY['x']]), CAST(ROW(1, 'b') AS ROW(n bigint, \"a b\" varchar)), ROW(1, true)";
    try (ResultSet row = connection.createStatement().executeQuery(sql + ON_A_WORKER)) {
      row.next();
      assertThat((Object[]) row.getArray(1).getArray()).containsExactly(1.5, null);
      assertThat(row.getObject(2)).isEqualTo(Map.of(7, List.of("x")));
      assertThat(row.getObject(3)).hasToString("{n=1, a b=b}");
      assertThat(row.getObject(4).toString()).contains("1", "true");
    }
  }

  @Test
  void readsManyPages() throws SQLException {
    List<List<Object>> rows =
        rows(
            "SELECT orderkey, linenumber, extendedprice, shipdate, shipinstruct FROM lineitem ORDER BY orderkey, linenumber");

    assertThat(rows)
        .hasSize(60175)
        .isSortedAccordingTo(Comparator.comparing(row -> (Long) row.get(0)));
    assertThat(rows("SELECT name FROM nation WHERE nationkey < 0")).isEmpty();
  }

  @Test
  void runsPreparedStatementsWithParameters() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT count(*) AS n, max(totalprice) FROM orders WHERE orderkey < ? AND orderdate > ? AND orderstatus <> ? AND totalprice > ?")) {
      ResultSetMetaData columns = statement.getMetaData();
      assertThat(columns.getColumnName(1)).isEqualTo("n");
      assertThat(columns.getColumnType(2)).isEqualTo(Types.DOUBLE);
      for (long bound : List.of(3L, 8L)) {
        statement.setLong(1, bound);
        statement.setDate(2, Date.valueOf("1990-01-01"));
        statement.setString(3, "it's, é");
        statement.setBigDecimal(4, new BigDecimal("0.5"));
        assertThat(rows(statement.executeQuery()).get(0).get(0)).isEqualTo(bound - 1);
      }
    }
  }

  @Test
  void letsABrowserWalkTheMetadata() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();

    assertThat(metadata.getDatabaseProductVersion()).isNotBlank();
    assertThat(column(metadata.getCatalogs(), "TABLE_CAT")).contains("system", "tpch", "tpcds");
    assertThat(column(metadata.getSchemas("tpch", null), "TABLE_SCHEM"))
        .contains("information_schema", "tiny", "sf1");
    assertThat(column(metadata.getTableTypes(), "TABLE_TYPE")).contains("TABLE", "VIEW");
    assertThat(
            column(
                metadata.getTables("tpch", "tiny", "part%", new String[] {"TABLE"}), "TABLE_NAME"))
        .containsExactly("part", "partsupp");
    assertThat(column(metadata.getColumns("tpch", "tiny", "region", "%"), "COLUMN_NAME"))
        .containsExactly("regionkey", "name", "comment");
    assertThat(column(metadata.getColumns("tpch", "tiny", "region", "regionkey"), "DATA_TYPE"))
        .containsExactly(Integer.toString(Types.BIGINT));
    assertThat(column(metadata.getTypeInfo(), "TYPE_NAME")).contains("bigint", "varchar");
    assertThat(rows(metadata.getProcedures("tpch", null, "%"))).isEmpty();
    assertThat(rows(metadata.getUDTs("tpch", null, "%", null))).isEmpty();
    assertThat(rows(metadata.getPseudoColumns("tpch", "tiny", "region", "%"))).isEmpty();
  }

  @Test
  void keepsTheSessionThatStatementsChange() throws SQLException {
    Statement statement = connection.createStatement();
    assertThat(statement.execute("USE tpcds.sf1")).isFalse();
    assertThat(List.of(connection.getCatalog(), connection.getSchema()))
        .containsExactly("tpcds", "sf1");

    statement.execute("SET SESSION query_priority = 7");
    assertThat(rows("SHOW SESSION LIKE 'query_priority'").get(0).get(1)).isEqualTo("7");
    statement.execute("RESET SESSION query_priority");
    assertThat(rows("SHOW SESSION LIKE 'query_priority'").get(0).get(1)).isEqualTo("1");
  }

  @Test
  void runsTransactions() throws SQLException {
    connection.setAutoCommit(false);
    assertThat(rows("SELECT count(*) FROM nation")).containsExactly(List.of(25L));
    connection.commit();
    assertThat(rows("SELECT count(*) FROM region")).containsExactly(List.of(5L));
    connection.rollback();
  }

  @Test
  void reportsWhereAnErrorIs() {
    assertThatThrownBy(() -> rows("SELECT name,\n  nonsense FROM nation"))
        .isInstanceOfSatisfying(
            SQLException.class,
            error -> {
              assertThat(error.getErrorCode()).isEqualTo(1);
              assertThat(error.getMessage()).contains("line 2:3", "nonsense");
            });
    assertThatThrownBy(() -> rows("SELECT 1 / regionkey FROM region"))
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getErrorCode()).isEqualTo(8));
  }

  @Test
  void followsAndCancelsARunningQuery() throws Exception {
    Statement statement = connection.createStatement();
    CompletableFuture<String> runningId = new CompletableFuture<>();
    onProgress(
        statement,
        (id, state) -> {
          if (state.equals("RUNNING")) {
            runningId.complete(id);
          }
        });
    FutureTask<?> reading =
        new FutureTask<>(
            () -> rows(statement.executeQuery("SELECT sum(quantity) FROM sf1000.lineitem")));
    new Thread(reading).start();
    URI events =
        TestCluster.twoWorkers()
            .uri()
            .resolve("/v1/query/" + runningId.get(1, TimeUnit.MINUTES) + "/events");

    statement.cancel();
    // Trino's driver leaves its reader waiting if the cancel comes just as the reading starts.
    reading.cancel(true);

    try (InputStream untilTheEnd = events.toURL().openStream()) {
      assertThat(untilTheEnd.readAllBytes()).asString().contains("USER_CANCELED");
    }
  }

  Connection connect(URI server, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    return DriverManager.getConnection(
        "jdbc:" + scheme() + "://" + server.getAuthority() + "/tpch/tiny", properties);
  }

  private List<List<Object>> rows(String sql) throws SQLException {
    return rows(connection.createStatement().executeQuery(sql));
  }

  static List<List<Object>> rows(ResultSet results) throws SQLException {
    try (results) {
      List<List<Object>> rows = new ArrayList<>();
      while (results.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(results.getObject(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private static List<String> column(ResultSet results, String name) throws SQLException {
    try (results) {
      List<String> values = new ArrayList<>();
      while (results.next()) {
        values.add(results.getString(name));
      }
      return values;
    }
  }
}
