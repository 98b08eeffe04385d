package dev.stretto.engine.sql;

import dev.stretto.engine.function.ExprPrinter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.core.Comparisons;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Prints one join so that DuckDB hashes its right input.
 *
 * <p>Except for an inner join, DuckDB uses a hash table only if every conjunct compares a value of
 * one side with a value of the other. Otherwise it tries every pair of rows.
 */
final class JoinPrinter {
  private final Statement statement;
  private final ExprPrinter expressions;
  private final PlanNode.Join join;
  private final Set<Symbol> leftColumns;
  private final Set<Symbol> rightColumns;
  private final List<String> keys = new ArrayList<>();
  private final List<String> conditions = new ArrayList<>();
  private boolean hashable = true;

  JoinPrinter(Statement statement, PlanNode.Join join) {
    this.statement = statement;
    this.expressions = statement.expressions();
    this.join = join;
    this.leftColumns = Set.copyOf(join.left().outputs());
    this.rightColumns = Set.copyOf(join.right().outputs());
    join.keys().forEach(this::addKey);
    conditions.addAll(keys);
    Comparisons.conjuncts(join.residual()).forEach(this::addConjunct);
  }

  Select print(Select left, Select right) {
    if (!hashable && !keys.isEmpty() && join.kind() != JoinKind.INNER) {
      return throughPairs(left, right);
    }
    return switch (join.kind()) {
      case RIGHT_SEMI -> filterRight("SEMI", left, right);
      case RIGHT_ANTI -> filterRight("ANTI", left, right);
      default -> hashJoin(left, right);
    };
  }

  private Select hashJoin(Select left, Select right) {
    String kind = join.kind().name();
    for (int i = 0; i < keys.size(); i++) {
      if (join.keys().get(i).screens()) {
        Supplier<Select> build = once(right);
        return join(
            matching(left, build.get(), List.of(i)), kind, build.get(), conditions, join.outputs());
      }
    }
    boolean filtersScan =
        (join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI)
            && keys.size() == 1
            && !join.left().find(PlanNode.Scan.class).isEmpty()
            && join.right().find(PlanNode.Filter.class).isEmpty()
            && !(join.right().find(PlanNode.RemoteSource.class).isEmpty()
                && join.right().find(PlanNode.Shared.class).isEmpty());
    return join(left, kind, filtersScan ? filtered(right, 0) : right, conditions, join.outputs());
  }

  /** The probe rows that find the keys at these positions in the build side. */
  private Select matching(Select probe, Select build, List<Integer> positions) {
    return statement.nest(
        join(
            probe,
            "SEMI",
            filtered(build, positions.get(0)),
            positions.stream().map(keys::get).toList(),
            probe.outputs()));
  }

  /**
   * DuckDB gives the probe side's scan a Bloom filter only if it sees a filter on the build side,
   * which it cannot in another task or a common table.
   */
  private Select filtered(Select build, int position) {
    PlanNode.JoinKey key = join.keys().get(position);
    return key.nullSafe()
        ? build
        : statement.open(build).where(Select.name(key.right()) + " IS NOT NULL");
  }

  private void addKey(PlanNode.JoinKey key) {
    String left = expressions.print(NestedComparisons.canonical(key.left()));
    String right = expressions.print(NestedComparisons.canonical(key.right()));
    if (key.nullSafe()) {
      keys.add(left + " IS NOT DISTINCT FROM " + right);
    } else if (key.left().type().fields().isEmpty()) {
      keys.add(expressions.condition(Exprs.predicate(Operators.EQUAL, key.left(), key.right())));
    } else {
      // A value with a NULL inside it equals nothing, not even itself.
      String whole =
          expressions.condition(Exprs.predicate(Operators.EQUAL, key.right(), key.right()));
      keys.add(left + " = (CASE WHEN " + whole + " THEN " + right + " END)");
    }
  }

  /**
   * A test of one side passes for a comparison, when it is set equal to a truth about the other.
   */
  private void addConjunct(Expr conjunct) {
    String sql = expressions.condition(conjunct);
    if (join.kind() == JoinKind.INNER
        && conjunct instanceof Call call
        && call.function().equals(Operators.OR)) {
      // Or DuckDB derives each side's filter again, where the planner already has if it pays.
      conditions.add("coalesce(" + sql + ", false)");
    } else if (join.kind() == JoinKind.INNER || keys.isEmpty() || comparesSides(conjunct)) {
      conditions.add(sql);
    } else if (reads(conjunct, leftColumns)) {
      conditions.add(sql + " = " + alwaysTrue(join.keys().get(0).right()));
    } else if (reads(conjunct, rightColumns)) {
      conditions.add(alwaysTrue(join.keys().get(0).left()) + " = " + sql);
    } else {
      // DuckDB would move a test of one side below the join, to rows that match nothing.
      conditions.add(
          FunctionTable.mayFail(conjunct)
              ? "(CASE WHEN " + String.join(" AND ", keys) + " THEN " + sql + " END)"
              : sql);
      hashable = false;
    }
  }

  private static String alwaysTrue(Symbol column) {
    return "(%1$s IS NULL OR %1$s IS NOT NULL)".formatted(Select.name(column));
  }

  private boolean comparesSides(Expr conjunct) {
    if (!(conjunct instanceof Call call && Comparisons.SYMBOLS.containsKey(call.function()))) {
      return false;
    }
    Expr first = call.arguments().get(0);
    Expr second = call.arguments().get(1);
    boolean plain =
        first.type().fields().isEmpty()
            && !(first.type().isFloating() && call.function().equals(Operators.NOT_EQUAL));
    return plain
        && ((reads(first, leftColumns) && reads(second, rightColumns))
            || (reads(first, rightColumns) && reads(second, leftColumns)));
  }

  /** Whether the expression depends on this side alone, and can be evaluated for all its rows. */
  private static boolean reads(Expr expr, Set<Symbol> side) {
    Set<Symbol> read = Exprs.symbols(expr);
    return !read.isEmpty()
        && side.containsAll(read)
        && FunctionTable.isDeterministic(expr)
        && !FunctionTable.mayFail(expr);
  }

  /** DuckDB's SQL has no right semi join, so the small side first cuts the large one down. */
  private Select filterRight(String kind, Select left, Select right) {
    if (keys.isEmpty()) {
      return join(right, kind, left, conditions, join.outputs());
    }
    Supplier<Select> small = once(right);
    Select matching = matching(left, small.get(), IntStream.range(0, keys.size()).boxed().toList());
    return join(small.get(), kind, matching, conditions, join.outputs());
  }

  /** Numbers both sides' rows, finds the matching pairs with an inner join, and joins on those. */
  private Select throughPairs(Select leftInput, Select rightInput) {
    Symbol leftRow = statement.newSymbol(Type.BIGINT);
    Symbol rightRow = statement.newSymbol(Type.BIGINT);
    Supplier<Select> left =
        once(statement.extend(leftInput, Map.of(leftRow, "row_number() OVER ()")));
    Supplier<Select> right =
        once(statement.extend(rightInput, Map.of(rightRow, "row_number() OVER ()")));
    List<Symbol> pair = List.of(statement.newSymbol(Type.BIGINT), statement.newSymbol(Type.BIGINT));
    Select pairs =
        statement.read(
            "("
                + join(left.get(), "INNER", right.get(), conditions, List.of(leftRow, rightRow))
                    .sql()
                + ")",
            pair);
    List<String> onLeft = List.of(Select.name(leftRow) + " = " + Select.name(pair.get(0)));
    List<String> onRight = List.of(Select.name(rightRow) + " = " + Select.name(pair.get(1)));
    String kind = join.kind().name();
    return switch (join.kind()) {
      case SEMI, ANTI -> join(left.get(), kind, pairs, onLeft, join.outputs());
      case RIGHT_SEMI, RIGHT_ANTI ->
          join(right.get(), kind.substring("RIGHT_".length()), pairs, onRight, join.outputs());
      default -> {
        Select paired =
            join(
                left.get(),
                join.kind() == JoinKind.RIGHT ? "INNER" : "LEFT",
                pairs,
                onLeft,
                List.of());
        yield join(paired, kind, right.get(), onRight, join.outputs());
      }
    };
  }

  private Supplier<Select> once(Select select) {
    String table = statement.materialize(select);
    return () -> statement.read(table, select.outputs());
  }

  private Select join(
      Select left, String kind, Select right, List<String> on, List<Symbol> outputs) {
    String build = relation(right);
    boolean cross = on.isEmpty() && kind.equals("INNER");
    String from =
        cross
            ? relation(left) + " CROSS JOIN " + build
            : relation(left)
                + " "
                + kind
                + " JOIN "
                + build
                + " ON "
                + (on.isEmpty() ? "true" : String.join(" AND ", on));
    return new Select("(" + from + ")", outputs);
  }

  private String relation(Select select) {
    return select.bareFrom().or(() -> statement.nest(select).bareFrom()).orElseThrow();
  }
}
