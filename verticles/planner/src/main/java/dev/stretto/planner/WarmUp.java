package dev.stretto.planner;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.session.Session;
import dev.stretto.planner.statement.StatementPlanner;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * Loads the parser, the function table and the planner's classes before the first query needs them.
 */
public final class WarmUp {
  private static final String SQL =
      "SELECT r.name, count(*) AS n, sum(n.nationkey + 1) FROM nation n JOIN region r ON n.regionkey = r.regionkey"
          + " WHERE n.name <> 'x' AND n.nationkey IN (1, 2) GROUP BY r.name ORDER BY n DESC LIMIT 1";

  private WarmUp() {}

  /** Plans one small statement and drops the plan. Blocks; a launcher may call it on any thread. */
  public static void run() {
    Session session = new Session("stretto", "tpch", "tiny", "UTC", Map.of(), Map.of(), 0);
    StatementPlanner planner =
        new StatementPlanner(
            new Catalogs(Catalogs.builtIn()),
            user -> {
              throw new IllegalStateException("Warming up reads no system table");
            });
    try {
      planner.plan(
          new PlanStatement(
              new QueryId("warm_up"), SQL, session, new ClusterShape(1, 1, 1L << 30)));
    } catch (StrettoException e) {
      LoggerFactory.getLogger(WarmUp.class).debug("Warming up stopped early", e);
    }
  }
}
