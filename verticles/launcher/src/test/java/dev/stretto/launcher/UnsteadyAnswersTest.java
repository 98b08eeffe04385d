package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.launcher.client.QueryFailedException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where Presto's answer wraps around or depends on the order of rows, Stretto gives an error. */
class UnsteadyAnswersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT 2e0 > ALL (VALUES 1e0, nan()) | A NaN among the values
      SELECT REAL '2' <> ANY (VALUES REAL '2', REAL 'NaN') | A NaN among the values
      SELECT from_unixtime(1e13, 'UTC') | within 71,000 years
      SELECT date_add('year', 100000, TIMESTAMP '2020-01-01 00:00 UTC') | within 71,000 years
      SELECT TIMESTAMP '200000-01-01 00:00 UTC' > now() | within 71,000 years
      SELECT CAST('200000-01-01 00:00 UTC' AS timestamp with time zone) | within 71,000 years
      """)
  void failsWithTheCause(String sql, String cause) {
    assertThatThrownBy(() -> TestCluster.server().query(sql, TestCluster.session()))
        .isInstanceOf(QueryFailedException.class)
        .hasMessageContaining(cause);
  }
}
