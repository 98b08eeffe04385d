package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.With;
import com.facebook.presto.sql.tree.WithQuery;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.subquery.Names;
import dev.stretto.planner.subquery.Reusable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Plans the named queries of a WITH clause. */
record WithQueries(Analysis analysis) {
  Scope define(With with, Scope outer) {
    if (with.isRecursive()) {
      throw Errors.invalid(with, "Recursive WITH queries are not supported");
    }
    Scope scope = outer.with(List.of());
    for (WithQuery named : with.getQueries()) {
      String name = named.getName().getValueLowerCase();
      RelationPlan body = new QueryPlanner(analysis).query(named.getQuery(), scope, false);
      RelationPlan columns =
          named
              .getColumnNames()
              .map(names -> body.named(names, named))
              .orElse(body)
              .in(List.of(name));
      Supplier<PlanNode> rows = uses(body.exactly(body.types(), analysis.names()));
      if (!scope.define(name, () -> columns.over(rows.get()))) {
        throw Errors.invalid(named, "WITH query name '" + name + "' specified more than once");
      }
    }
    return scope;
  }

  /** Each use computes the outputs that may fail for itself, and so only for the rows it keeps. */
  private Supplier<PlanNode> uses(PlanNode plan) {
    Names names = analysis.names();
    if (!(plan instanceof Project project) || !endsInFailingOutputs(plan)) {
      return new Reusable(plan, names)::use;
    }
    Supplier<PlanNode> below = uses(project.input());
    return () -> {
      PlanNode rows = below.get();
      Map<Symbol, Symbol> columns = Plans.pair(project.input().outputs(), rows.outputs());
      return new Project(
          rows,
          names.like(project.outputs()),
          project.expressions().stream().map(value -> Exprs.substitute(value, columns)).toList());
    };
  }

  private static boolean endsInFailingOutputs(PlanNode plan) {
    return plan instanceof Project project
        && project.expressions().stream().allMatch(FunctionTable::isDeterministic)
        && (project.expressions().stream().anyMatch(FunctionTable::mayFail)
            || endsInFailingOutputs(project.input()));
  }
}
