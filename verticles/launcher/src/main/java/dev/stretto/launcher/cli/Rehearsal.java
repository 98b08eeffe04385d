package dev.stretto.launcher.cli;

import dev.stretto.launcher.Stretto;
import dev.stretto.launcher.config.Settings;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * Loads the classes that nodes and queries need, so that the launcher script can save them in a
 * class-data archive. Its argument is an empty folder.
 */
public final class Rehearsal {
  private static final String SCRIPT =
      """
      CREATE TABLE sample AS SELECT nationkey, name, regionkey, DATE '2020-01-01' AS day, 1.5 AS price FROM tpch.tiny.nation;
      SELECT count(*) FROM system.runtime.nodes;
      SELECT * FROM sample WHERE nationkey IN (SELECT regionkey FROM sample) AND day < DATE '2020-01-01' + INTERVAL '1' YEAR;
      SET SESSION single_task_max_size = '0B';
      SELECT r.name, count(*), avg(price), rank() OVER (ORDER BY sum(price * 2)) FROM sample JOIN tpch.tiny.region r USING (regionkey)
      GROUP BY 1 ORDER BY 2 LIMIT 3
      """;

  private Rehearsal() {}

  public static void main(String[] arguments) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Settings settings =
        Settings.builder()
            .set("http.port", 0)
            .set("cluster.port", 0)
            .set("data", arguments[0])
            .set("writable", true)
            .build();
    int exitCode;
    try (Stretto node = Stretto.start(settings)) {
      exitCode =
          Main.run(
              new String[] {"query", "--server", node.uri().toString(), SCRIPT}, nowhere, nowhere);
    }
    System.exit(exitCode);
  }
}
