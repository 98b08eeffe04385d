package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.AliasedRelation;
import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Lateral;
import com.facebook.presto.sql.tree.Query;
import com.facebook.presto.sql.tree.QuerySpecification;
import com.facebook.presto.sql.tree.Relation;
import com.facebook.presto.sql.tree.SampledRelation;
import com.facebook.presto.sql.tree.SetOperation;
import com.facebook.presto.sql.tree.Table;
import com.facebook.presto.sql.tree.TableSubquery;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.Subplans;
import java.util.List;
import java.util.Optional;

/** Plans queries and the relations in their FROM clauses. */
final class QueryPlanner {
  private final Analysis analysis;

  QueryPlanner(Analysis analysis) {
    this.analysis = analysis;
  }

  /**
   * @param ordered whether anything sees the order of the rows; if not, only a limit needs a sort
   */
  RelationPlan query(Query query, Scope outer, boolean ordered) {
    return analysis.nested(
        query,
        () -> {
          Scope scope =
              query
                  .getWith()
                  .map(with -> new WithQueries(analysis).define(with, outer))
                  .orElse(outer);
          Paging paging = Paging.of(query.getOffset(), query.getLimit(), query);
          boolean keepsOrder = (ordered || paging.limits()) && query.getOrderBy().isEmpty();
          RelationPlan body = body(query.getQueryBody(), scope, keepsOrder);
          Block block = new Block(analysis, body.plan());
          List<SortKey> order = List.of();
          if (query.getOrderBy().isPresent()) {
            ExpressionAnalyzer analyzer =
                new ExpressionAnalyzer(
                    analysis, scope.with(body.in(List.of()).fields()), Clause.OUTER_ORDER_BY);
            List<Deferred.Ordering> keys =
                SelectPlanner.orderings(query.getOrderBy().get(), body.symbols(), analyzer);
            order = Block.sortKeys(keys, block.operands(Deferred.Ordering.values(keys)));
          }
          return new RelationPlan(paging.apply(block.plan(), order, ordered), body.fields());
        });
  }

  private RelationPlan body(Relation body, Scope scope, boolean ordered) {
    if (body instanceof QuerySpecification select) {
      return new SelectPlanner(analysis, select, scope).plan(ordered);
    }
    return body instanceof TableSubquery subquery
        ? query(subquery.getQuery(), scope, ordered)
        : relation(body, scope);
  }

  RelationPlan relation(Relation relation, Scope scope) {
    return relation(relation, scope, Optional.empty());
  }

  /**
   * @param where the condition that all the relation's rows must go on to pass, if there is one
   */
  RelationPlan relation(Relation relation, Scope scope, Optional<Expression> where) {
    return analysis.nested(
        relation,
        () -> {
          if (relation instanceof Table table) {
            return new TablePlanner(analysis).table(table, scope, where);
          } else if (relation instanceof AliasedRelation aliased) {
            return relation(
                    aliased.getRelation(),
                    scope,
                    where.filter(any -> aliased.getColumnNames() == null))
                .as(aliased);
          } else if (relation instanceof com.facebook.presto.sql.tree.Join join) {
            return new JoinPlanner(analysis, join, scope).plan();
          } else if (relation instanceof TableSubquery || relation instanceof QuerySpecification) {
            return body(relation, scope, false);
          } else if (relation instanceof Lateral lateral) {
            return query(lateral.getQuery(), scope, false);
          } else if (relation instanceof SetOperation operation) {
            return new SetOperations(analysis).plan(operation, scope);
          } else if (relation instanceof com.facebook.presto.sql.tree.Values values) {
            return new RowSources(analysis, scope).values(values);
          } else if (relation instanceof com.facebook.presto.sql.tree.Unnest unnest) {
            return new RowSources(analysis, scope).unnest(unnest, Subplans.ONE_ROW, false);
          } else if (relation instanceof SampledRelation sampled) {
            return sample(sampled, scope);
          }
          throw Errors.invalid(relation, "Table functions are not supported");
        });
  }

  /** Both methods keep each row with the given probability. */
  private RelationPlan sample(SampledRelation sampled, Scope scope) {
    Expression written = sampled.getSamplePercentage();
    Literal literal = analysis.value(written);
    double percent =
        literal.type().isNumeric() && literal.text() != null
            ? Double.parseDouble(literal.text())
            : Double.NaN;
    if (!(percent >= 0 && percent <= 100)) {
      throw Errors.invalid(written, "Sample percentage must be a number between 0 and 100");
    }
    RelationPlan rows = relation(sampled.getRelation(), scope);
    Expr kept =
        Forms.greater(
            new Literal(Type.DOUBLE, Double.toString(percent / 100)),
            Typing.call("random", List.of()));
    return new RelationPlan(new Filter(rows.plan(), kept), rows.fields());
  }
}
