package dev.stretto.launcher.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.benchmark.Answer;
import dev.stretto.benchmark.Suites;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-DS has the deepest plans at hand. Cut into stages, each gives the answer of one task. */
@Tag("slow")
class SpreadSuitesTest {
  static Stream<Named<String>> queries() {
    // On so little data these two divide by zero, in Presto too.
    return Suites.tpcds().stream()
        .filter(query -> !Set.of("q12", "q90").contains(query.name()))
        .map(query -> Named.of(query.name(), query.sql()));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void manyTasksAgreeWithOne(String sql) {
    Answer expected = answer(sql, TestCluster.session().property("single_task_max_size", "100GB"));
    assertThat(answer(sql, TestCluster.distributedSession()).differenceFrom(expected)).isEmpty();
  }

  private static Answer answer(String sql, ClientSession session) {
    return OnSampleTables.answer(TestCluster.server().query(sql, session.catalog("tpcds")));
  }
}
