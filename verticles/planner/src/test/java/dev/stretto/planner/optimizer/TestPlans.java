package dev.stretto.planner.optimizer;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.Session;
import dev.stretto.planner.statement.StatementPlanner;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans queries over tpch.sf1, whose statistics cost nothing to get. */
public final class TestPlans {
  private static final StatementPlanner PLANNER =
      new StatementPlanner(
          new Catalogs(Catalogs.builtIn()),
          user -> {
            throw new UnsupportedOperationException();
          });

  private TestPlans() {}

  /**
   * Plans for two workers of two slots.
   *
   * @param properties each as {@code name=value}
   */
  public static QueryPlan stages(String sql, String... properties) {
    return stages(new ClusterShape(2, 4, 8L << 30), sql, properties);
  }

  public static QueryPlan stages(ClusterShape cluster, String sql, String... properties) {
    Map<String, String> set =
        Stream.of(properties)
            .map(property -> property.split("="))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    Session session = new Session("test", "tpch", "sf1", "UTC", set, Map.of(), 0);
    return ((Planned) PLANNER.plan(new PlanStatement(new QueryId("1_test"), sql, session, cluster)))
        .plan();
  }

  /** The optimized plan, not cut into stages. */
  static PlanNode optimized(String sql) {
    return stages(sql, "single_task_max_size=100000GB").root().fragment();
  }

  public static List<String> tables(PlanNode node) {
    return node.find(Scan.class).stream().map(scan -> scan.table().name()).toList();
  }
}
