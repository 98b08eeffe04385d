package dev.stretto.planner;

import static dev.stretto.planner.Statements.answer;
import static dev.stretto.planner.Statements.refusal;
import static dev.stretto.planner.Statements.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.model.message.Json;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.plan.PlanNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatementTest {
  @Test
  void answersLiteralsWithNoTask() {
    assertThat(rows("SELECT 1, -2.50, 'a', current_user, current_date"))
        .containsExactly(List.of("1", "-2.50", "a", "ada", "1970-01-01"));
  }

  @Test
  void showsWhatCatalogsHold() {
    assertThat(rows("SHOW CATALOGS"))
        .containsExactly(List.of("system"), List.of("tpcds"), List.of("tpch"));
    assertThat(rows("SHOW SCHEMAS FROM system LIKE '%$_%' ESCAPE '$'"))
        .containsExactly(List.of("information_schema"));
    assertThat(rows("SHOW TABLES LIKE 'p_rt%'"))
        .containsExactly(List.of("part"), List.of("partsupp"));
    assertThat(rows("DESCRIBE region")).startsWith(List.of("regionkey", "bigint", "", ""));
    assertThat(rows("SHOW STATS FOR region"))
        .last()
        .satisfies(summary -> assertThat(summary.get(4)).isEqualTo("5.0"));
    assertThat(rows("SHOW FUNCTIONS LIKE 'row_number'"))
        .extracting(row -> row.get(3))
        .containsOnly("window");
  }

  @Test
  void tellsTheClientWhatToRemember() {
    assertThat(answer("USE tpcds.sf1").changes())
        .extracting(SessionChange::value)
        .containsExactly("tpcds", "sf1");
    assertThat(answer("SET SESSION query_priority = 1 + 2").changes())
        .containsExactly(new SessionChange(SessionChange.Kind.SET_PROPERTY, "query_priority", "3"));
    assertThat(answer("/* \uD83D\uDE00 from */ PREPARE p FROM\n SELECT ? FROM region").changes())
        .containsExactly(
            new SessionChange(SessionChange.Kind.ADD_PREPARED, "p", "SELECT ? FROM region"));
  }

  @Test
  void bindsParametersInOrder() {
    assertThat(rows("EXECUTE p USING 1, 'b'", "SELECT ?, '?', ?"))
        .containsExactly(List.of("1", "?", "b"));
    assertThat(rows("EXECUTE IMMEDIATE 'SELECT ''it''''s'', ?' USING -7"))
        .containsExactly(List.of("it's", "-7"));
    assertThat(
            Statements.nodes(
                    "EXECUTE IMMEDIATE 'WITH t AS (SELECT * FROM region WHERE name = ?)\nSELECT 1 FROM t WHERE regionkey = ?' USING 'ASIA', 2",
                    PlanNode.Scan.class)
                .get(0)
                .constraint())
        .containsOnlyKeys("name", "regionkey");
    assertThat(rows("DESCRIBE INPUT p", "WITH t AS (SELECT 1 WHERE ? = 1) SELECT ? = true FROM t"))
        .containsExactly(List.of("0", "integer"), List.of("1", "boolean"));
    assertThat(refusal("EXECUTE IMMEDIATE 'SELECT ?'").message())
        .contains("expected 1 but found 0");
  }

  @Test
  void describesAPreparedStatement() {
    String sql = "SELECT name, regionkey AS k, ? FROM region WHERE regionkey = ?";
    assertThat(rows("DESCRIBE INPUT p", sql))
        .containsExactly(List.of("0", "unknown"), List.of("1", "bigint"));
    assertThat(rows("DESCRIBE OUTPUT p", sql))
        .containsExactly(
            List.of("name", "tpch", "tiny", "region", "varchar(25)", "0", "false"),
            List.of("k", "tpch", "tiny", "region", "bigint", "8", "true"),
            List.of("_col2", "", "", "", "unknown", "1", "false"));
  }

  @Test
  void estimatesTheStatisticsOfAQuery() {
    List<List<String>> rows =
        rows("SHOW STATS FOR (SELECT nationkey k FROM nation WHERE regionkey = 1)");
    assertThat(rows.get(0)).startsWith("k");
    assertThat(rows.get(1).get(4)).isEqualTo("5.0");
  }

  @Test
  void explainsWithoutRunning() {
    assertThat(
            rows("EXPLAIN EXECUTE p USING 1234", "SELECT name FROM region WHERE regionkey < ?")
                .get(0)
                .get(0))
        .contains("tpch.tiny.region", "1234");
    assertThat(rows("EXPLAIN SELECT name FROM region").get(0).get(0)).contains("tpch.tiny.region");
    assertThat(((Planned) Statements.plan("EXPLAIN ANALYZE SELECT 1")).analyze()).isTrue();
  }

  @Test
  void explainsAsJson() throws JsonProcessingException {
    JsonNode plan =
        Json.MAPPER.readTree(rows("EXPLAIN (FORMAT JSON) SELECT name FROM region").get(0).get(0));
    assertThat(plan.findValuesAsText("name")).startsWith("Output").endsWith("Scan");
    assertThat(plan.at("/estimates/0/rows").asInt()).isEqualTo(5);
    JsonNode stages =
        Json.MAPPER.readTree(
            rows("EXPLAIN (TYPE DISTRIBUTED, FORMAT JSON) TABLE region").get(0).get(0));
    assertThat(stages.at("/0/plan/name").asText()).isEqualTo("Output");
  }

  @Test
  void explainsAsAGraphInWhichTextStaysText() {
    assertThat(
            rows("EXPLAIN (FORMAT GRAPHVIZ) SELECT name FROM region WHERE name = '\"];'")
                .get(0)
                .get(0))
        .startsWith("digraph")
        .contains("n0 -> n1;", "'\\\"];'");
  }
}
