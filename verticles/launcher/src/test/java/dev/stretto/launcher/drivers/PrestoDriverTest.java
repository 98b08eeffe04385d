package dev.stretto.launcher.drivers;

import com.facebook.presto.jdbc.PrestoStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

class PrestoDriverTest extends DriverContract {
  @Override
  String scheme() {
    return "presto";
  }

  @Override
  void onProgress(Statement statement, Consumer<String> state) throws SQLException {
    statement
        .unwrap(PrestoStatement.class)
        .setProgressMonitor(stats -> state.accept(stats.getState()));
  }
}
