package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.AliasedRelation;
import com.facebook.presto.sql.tree.BooleanLiteral;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Join;
import com.facebook.presto.sql.tree.JoinCriteria;
import com.facebook.presto.sql.tree.JoinOn;
import com.facebook.presto.sql.tree.JoinUsing;
import com.facebook.presto.sql.tree.Lateral;
import com.facebook.presto.sql.tree.NaturalJoin;
import com.facebook.presto.sql.tree.Relation;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.planner.subquery.Forms;
import dev.stretto.planner.subquery.LateralJoins;
import dev.stretto.planner.subquery.Subplans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Plans one join of a FROM clause. */
final class JoinPlanner {
  private final Analysis analysis;
  private final Join node;
  private final Scope scope;
  private final JoinKind kind;

  JoinPlanner(Analysis analysis, Join node, Scope scope) {
    this.analysis = analysis;
    this.node = node;
    this.scope = scope;
    this.kind =
        switch (node.getType()) {
          case CROSS, IMPLICIT, INNER -> JoinKind.INNER;
          case LEFT -> JoinKind.LEFT;
          case RIGHT -> JoinKind.RIGHT;
          case FULL -> JoinKind.FULL;
        };
  }

  RelationPlan plan() {
    JoinCriteria criteria = node.getCriteria().orElse(null);
    if (criteria instanceof NaturalJoin) {
      throw Errors.invalid(node, "Natural join not supported");
    }
    QueryPlanner planner = new QueryPlanner(analysis);
    RelationPlan left = planner.relation(node.getLeft(), scope);
    Relation plain =
        node.getRight() instanceof AliasedRelation aliased
            ? aliased.getRelation()
            : node.getRight();
    boolean lateral =
        plain instanceof Lateral || plain instanceof com.facebook.presto.sql.tree.Unnest;
    if (plain instanceof com.facebook.presto.sql.tree.Unnest unnest
        && kind == JoinKind.LEFT
        && criteria instanceof JoinOn on
        && on.getExpression().equals(BooleanLiteral.TRUE_LITERAL)) {
      return outerUnnest(left, unnest);
    }
    RelationPlan right =
        planner.relation(node.getRight(), lateral ? scope.with(left.fields()) : scope);
    if (criteria instanceof JoinUsing using) {
      return using(left, right, using.getColumns());
    }
    List<Field> fields = Subplans.concat(left.fields(), right.fields());
    Expr condition =
        criteria instanceof JoinOn on
            ? new ExpressionAnalyzer(analysis, scope.with(fields), Clause.JOIN)
                .condition(on.getExpression(), "JOIN ON clause")
            : Literal.TRUE;
    return new RelationPlan(join(left.plan(), right.plan(), condition), fields);
  }

  private RelationPlan outerUnnest(RelationPlan left, com.facebook.presto.sql.tree.Unnest unnest) {
    RelationPlan rows =
        new RowSources(analysis, scope.with(left.fields())).unnest(unnest, left.plan(), true);
    if (node.getRight() instanceof AliasedRelation aliased) {
      rows = rows.as(aliased);
    }
    return new RelationPlan(rows.plan(), Subplans.concat(left.fields(), rows.fields()));
  }

  private PlanNode join(PlanNode leftRows, PlanNode rightRows, Expr condition) {
    Block left = new Block(analysis, leftRows);
    Block right = new Block(analysis, rightRows);
    LateralJoins lateral = new LateralJoins(analysis.names());
    boolean correlated = Subplans.reads(rightRows, Set.copyOf(leftRows.outputs()));
    if (kind == JoinKind.INNER) {
      if (!correlated && left.pending(List.of(condition)).isEmpty()) {
        return new PlanNode.Join(kind, leftRows, rightRows, List.of(), condition);
      }
      left.replace(lateral.inner(leftRows, rightRows));
      left.filter(condition);
      return left.plan();
    }
    for (Symbol part : left.pending(List.of(condition))) {
      Block side = reads(part, rightRows) ? right : left;
      if (side == right && reads(part, leftRows)) {
        throw Errors.invalid(
            node, "A subquery in an outer join's condition cannot read both sides of the join");
      }
      side.compute(List.of(part));
    }
    if (correlated && kind != JoinKind.LEFT) {
      throw Errors.invalid(node, "The right side of a " + kind + " join cannot read its left side");
    }
    return correlated
        ? lateral.join(kind, left.plan(), right.plan(), condition)
        : new PlanNode.Join(kind, left.plan(), right.plan(), List.of(), condition);
  }

  private boolean reads(Symbol symbol, PlanNode side) {
    Deferred part = analysis.deferred().get(symbol);
    return part == null
        ? side.outputs().contains(symbol)
        : part.inputs().stream()
            .flatMap(input -> Exprs.symbols(input).stream())
            .anyMatch(input -> reads(input, side));
  }

  /** The named columns come first, once each, and belong to neither side. */
  private RelationPlan using(RelationPlan left, RelationPlan right, List<Identifier> columns) {
    List<Field> leftRest = new ArrayList<>(left.fields());
    List<Field> rightRest = new ArrayList<>(right.fields());
    List<Expr> equalities = new ArrayList<>();
    List<Expr> merged = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Identifier column : columns) {
      if (!seen.add(column.getValueLowerCase())) {
        throw Errors.invalid(
            column, "Column '" + column.getValue() + "' appears multiple times in USING clause");
      }
      List<Expr> pair =
          Typing.unify(
              column,
              "Column '"
                  + column.getValue()
                  + "' must have comparable types on both sides of the join",
              List.of(take(leftRest, column, "left"), take(rightRest, column, "right")));
      equalities.add(Forms.equal(pair.get(0), pair.get(1)));
      merged.add(
          kind == JoinKind.FULL
              ? Forms.coalesce(pair.get(0), pair.get(1))
              : pair.get(kind == JoinKind.RIGHT ? 1 : 0));
    }
    Block block = new Block(analysis, join(left.plan(), right.plan(), Exprs.and(equalities)));
    List<Symbol> symbols = block.columns(merged);
    List<Field> shared =
        IntStream.range(0, columns.size())
            .mapToObj(i -> Field.of(columns.get(i).getValue(), symbols.get(i)))
            .toList();
    return new RelationPlan(
        block.plan(), Subplans.concat(shared, Subplans.concat(leftRest, rightRest)));
  }

  private Symbol take(List<Field> fields, Identifier column, String side) {
    Field field =
        Scope.root(scope.namespace())
            .with(fields)
            .column(List.of(column.getValueLowerCase()), column)
            .orElseThrow(
                () ->
                    Errors.invalid(
                        column,
                        "Column '"
                            + column.getValue()
                            + "' is missing from "
                            + side
                            + " side of join"));
    fields.remove(field);
    return field.symbol();
  }
}
