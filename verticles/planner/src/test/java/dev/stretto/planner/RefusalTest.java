package dev.stretto.planner;

import static dev.stretto.planner.Statements.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT name, FROM nation | SYNTAX_ERROR | line 1:14: mismatched input 'FROM'
      SELECT nope FROM nation | SYNTAX_ERROR | line 1:8: Column 'nope' cannot be resolved
      SELECT name FROM nation, region | SYNTAX_ERROR | line 1:8: Column 'name' is ambiguous
      SELECT * FROM nope | SYNTAX_ERROR | line 1:15: Table 'tpch.tiny.nope' does not exist
      SELECT * FROM nope.nation | SYNTAX_ERROR | line 1:15: Schema nope does not exist
      SELECT 1 + 'a' | SYNTAX_ERROR | line 1:10: '+' cannot be applied to integer, varchar(1)
      SELECT nope(1) | SYNTAX_ERROR | line 1:8: Function nope not registered
      SELECT name, count(*) FROM nation | SYNTAX_ERROR | line 1:8: 'name' must be an aggregate expression
      SELECT 1 FROM nation WHERE count(*) > 1 | SYNTAX_ERROR | line 1:28: WHERE clause cannot contain aggregations
      SELECT CAST(1 AS number) | SYNTAX_ERROR | line 1:8: Unknown type: number
      SELECT TIMESTAMP '2021-02-30 10:00' | SYNTAX_ERROR | line 1:8: '2021-02-30 10:00' is not a valid timestamp
      SELECT 1 FROM nation NATURAL JOIN region | SYNTAX_ERROR | line 1:15: Natural join
      WITH RECURSIVE t AS (SELECT 1) TABLE t | SYNTAX_ERROR | line 1:1: Recursive WITH
      SELECT (SELECT max(r.name)) FROM region r | SYNTAX_ERROR | line 1:9: An aggregate in a subquery
      SELECT 1 FROM nation GROUP BY filter(ARRAY[1], x -> true) | SYNTAX_ERROR | GROUP BY does not support lambda
      SELECT upper(name) FROM region r GROUP BY upper(r.name) | SYNTAX_ERROR | line 1:8: '"upper"(name)' must be an aggregate
      SET SESSION query_priority = '3' | INVALID_SESSION_PROPERTY | line 1:30: The value of query_priority must be of type integer
      SET SESSION query_priority = length('a') | NOT_SUPPORTED | line 1:30: Only literals
      COMMIT | NOT_IN_TRANSACTION | line 1:1: No transaction in progress
      DELETE FROM nope | SYNTAX_ERROR | line 1:1: Table 'tpch.tiny.nope' does not exist
      DELETE FROM nation | NOT_SUPPORTED | line 1:1: DELETE is not supported
      SET SESSION query_priority = 0 | INVALID_SESSION_PROPERTY | line 1:1: query_priority is invalid
      EXECUTE nope | NOT_FOUND | line 1:9: Prepared statement not found: nope
      """)
  void namesTheCauseAndItsPlace(String sql, ErrorCode code, String message) {
    Failure failure = refusal(sql);
    assertThat(failure.message()).startsWith(message);
    assertThat(failure.code()).isEqualTo(code);
  }

  @Test
  void countsLinesAndColumnsFromOne() {
    assertThat(refusal("SELECT 1,\n  nope").position()).isEqualTo(new Failure.Position(2, 3));
  }

  @Test
  void refusesDeepBrackets() {
    assertThat(refusal("SELECT " + "(".repeat(100_000) + "1").message())
        .contains("nested more than 200 deep");
  }

  @Test
  void refusesCorrelatedSubqueriesThatDoubleAsTheyNest() {
    String level = "regionkey NOT IN (SELECT regionkey FROM nation WHERE name > r.name AND ";
    assertThat(
            refusal("SELECT 1 FROM region r WHERE " + level.repeat(40) + "true" + ")".repeat(40))
                .code())
        .isEqualTo(ErrorCode.QUERY_TEXT_TOO_LARGE);
  }

  @Test
  void refusesFormsThatDoubleAsTheyNest() {
    assertThat(refusal("SELECT " + "nullif(".repeat(60) + "1" + ", 2)".repeat(60)).code())
        .isEqualTo(ErrorCode.QUERY_TEXT_TOO_LARGE);
    String chain =
        IntStream.range(0, 60)
            .mapToObj(i -> ", t%d AS (TABLE t%d UNION ALL TABLE t%d)".formatted(i + 1, i, i))
            .collect(Collectors.joining());
    assertThat(refusal("WITH t0 AS (TABLE region)" + chain + " TABLE t60").code())
        .isEqualTo(ErrorCode.QUERY_TEXT_TOO_LARGE);
  }
}
