package dev.stretto.planner;

import dev.stretto.catalog.Catalogs;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.session.Session;
import dev.stretto.planner.statement.StatementPlanner;
import java.util.List;
import java.util.Map;

/** Plans statements over the generated catalogs, with no server. */
final class Statements {
  private static final StatementPlanner PLANNER =
      new StatementPlanner(
          new Catalogs(Catalogs.builtIn()),
          user -> {
            throw new UnsupportedOperationException("There is no query registry");
          });

  private Statements() {}

  static PlanStatement request(String query, String sql) {
    return request(query, sql, Map.of());
  }

  private static PlanStatement request(String query, String sql, Map<String, String> prepared) {
    Session session = new Session("ada", "tpch", "tiny", "UTC", Map.of(), prepared, 0);
    return new PlanStatement(new QueryId(query), sql, session, new ClusterShape(1, 2, 1L << 30));
  }

  static Planning plan(String sql) {
    return PLANNER.plan(request("query", sql));
  }

  static Answered answer(String sql) {
    return (Answered) plan(sql);
  }

  /** The rows of a statement that may use the prepared statement {@code p}. */
  static List<List<String>> rows(String sql, String prepared) {
    return ((Answered) PLANNER.plan(request("query", sql, Map.of("p", prepared))))
        .rows().stream().map(row -> row.stream().map(Literal::text).toList()).toList();
  }

  static List<List<String>> rows(String sql) {
    return rows(sql, "");
  }

  static <T extends PlanNode> List<T> nodes(String sql, Class<T> kind) {
    return ((Planned) plan(sql))
        .plan().stages().stream().flatMap(stage -> stage.fragment().find(kind).stream()).toList();
  }

  static Failure refusal(String sql) {
    try {
      return org.assertj.core.api.Assertions.fail("Planned as " + plan(sql));
    } catch (StrettoException e) {
      return e.failure();
    }
  }
}
