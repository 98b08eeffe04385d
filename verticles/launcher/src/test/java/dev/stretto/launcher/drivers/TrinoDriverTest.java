package dev.stretto.launcher.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.launcher.TestCluster;
import io.trino.jdbc.TrinoStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class TrinoDriverTest extends DriverContract {
  @Override
  String scheme() {
    return "trino";
  }

  @Override
  void onProgress(Statement statement, BiConsumer<String, String> listener) throws SQLException {
    statement
        .unwrap(TrinoStatement.class)
        .setProgressMonitor(stats -> listener.accept(stats.getQueryId(), stats.getState()));
  }

  @Test
  void usesWhatOnlyThisDriverSends() throws SQLException {
    Map<String, String> settings =
        Map.of("user", "ann", "explicitPrepare", "false", "validateConnection", "true");
    try (Connection connection = connect(TestCluster.twoWorkers().uri(), settings)) {
      PreparedStatement statement =
          connection.prepareStatement("SELECT name FROM nation WHERE nationkey = ?");
      statement.setInt(1, 7);

      assertThat(connection.isValid(10)).isTrue();
      assertThat(statement.getParameterMetaData().getParameterCount()).isEqualTo(1);
      assertThat(rows(statement.executeQuery())).containsExactly(List.of("GERMANY"));
      assertThat(connection.getMetaData().getUserName()).isEqualTo("ann");
      assertThat(rows(connection.getMetaData().getPrimaryKeys("tpch", "tiny", "nation"))).isEmpty();
    }
  }
}
