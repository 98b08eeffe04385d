package dev.stretto.launcher.drivers;

import com.facebook.presto.jdbc.PrestoStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BiConsumer;

class PrestoDriverTest extends DriverContract {
  @Override
  String scheme() {
    return "presto";
  }

  @Override
  void onProgress(Statement statement, BiConsumer<String, String> listener) throws SQLException {
    statement
        .unwrap(PrestoStatement.class)
        .setProgressMonitor(stats -> listener.accept(stats.getQueryId(), stats.getState()));
  }
}
