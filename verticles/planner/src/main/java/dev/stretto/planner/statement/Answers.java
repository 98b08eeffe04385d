package dev.stretto.planner.statement;

import dev.stretto.model.message.Planning.Answered;
import dev.stretto.model.message.Planning.SessionChange;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.subquery.Subplans;
import dev.stretto.planner.system.RowSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds the replies of statements that need no task. */
final class Answers {
  private Answers() {}

  static Answered rows(RowSet rows) {
    return new Answered(rows.columns(), rows.rows(), null, null, List.of());
  }

  static Answered text(String column, String text) {
    return rows(new RowSet(column).add(text));
  }

  /** For a statement with no result of its own. */
  static Answered done(String updateType, SessionChange... changes) {
    RowSet result = new RowSet("result:boolean").add(true);
    return new Answered(result.columns(), result.rows(), updateType, null, List.of(changes));
  }

  static Answered written(String updateType, long count) {
    RowSet result = new RowSet("rows:bigint").add(count);
    return new Answered(result.columns(), result.rows(), updateType, count, List.of());
  }

  /** The answer to a query that only lists plain literals. */
  static Optional<Answered> ofLiterals(RelationPlan query) {
    PlanNode plan = query.plan();
    List<List<Expr>> rows;
    if (plan instanceof Project project && project.input().equals(Subplans.ONE_ROW)) {
      rows = List.of(project.expressions());
    } else if (plan instanceof Values values) {
      rows = values.rows();
    } else {
      return Optional.empty();
    }
    List<Integer> positions = query.symbols().stream().map(plan.outputs()::indexOf).toList();
    if (!query.types().stream().allMatch(Answers::isPlain)
        || !rows.stream().flatMap(List::stream).allMatch(Literal.class::isInstance)) {
      return Optional.empty();
    }
    List<List<Literal>> picked =
        rows.stream()
            .map(row -> positions.stream().map(i -> (Literal) row.get(i)).toList())
            .toList();
    return Optional.of(new Answered(query.columns(), picked, null, null, List.of()));
  }

  /** Whether a literal's text is also what a client is shown. */
  private static boolean isPlain(Type type) {
    return type.isIntegral()
        || Set.of(Kind.UNKNOWN, Kind.BOOLEAN, Kind.DECIMAL, Kind.VARCHAR, Kind.DATE)
            .contains(type.kind());
  }
}
