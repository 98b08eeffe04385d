package dev.stretto.planner.optimizer;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Aggregates a join's input before the join, where that leaves far fewer rows to join. */
final class EagerAggregation {
  private static final Set<String> FUNCTIONS =
      Set.of("count", "$total", "sum", "min", "max", "avg");
  private static final Set<String> WIDENING_ARITHMETIC =
      Set.of(Operators.ADD, Operators.SUBTRACT, Operators.MULTIPLY);
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final double MIN_INPUT_ROWS = 10_000;
  private static final double MIN_REDUCTION = 8;
  private static final double MIN_SHARE_JOINING = 0.7;

  /** More groups than this outgrow the cache, and pay only if the query needs as many anyway. */
  private static final double CHEAP_GROUPS = 20_000;

  private final Estimator estimator;
  private final Names names;

  EagerAggregation(Estimator estimator, Names names) {
    this.estimator = estimator;
    this.names = names;
  }

  PlanNode apply(PlanNode node) {
    PlanNode pushed = node instanceof Aggregate aggregate ? push(aggregate).orElse(node) : node;
    return Plans.rewriteInputs(pushed, this::apply);
  }

  private Optional<PlanNode> push(Aggregate aggregate) {
    PlanNode below =
        aggregate.input() instanceof Project project ? project.input() : aggregate.input();
    if (!(below instanceof Join join)
        || join.keys().isEmpty()
        || !Effects.isMovable(join.residual())) {
      return Optional.empty();
    }
    return intoLeft(aggregate, join).or(() -> intoLeft(aggregate, join.flipped()));
  }

  private Optional<PlanNode> intoLeft(Aggregate aggregate, Join join) {
    JoinKind kind = join.kind();
    Map<Symbol, Expr> definitions =
        aggregate.input() instanceof Project project ? Plans.definitions(project) : Map.of();
    List<AggregateCall> calls =
        aggregate.calls().stream().map(call -> inline(call, definitions)).toList();
    List<Expr> keyValues =
        aggregate.keys().stream().map(key -> Exprs.substitute(key, definitions)).toList();
    if ((kind != JoinKind.INNER && kind != JoinKind.LEFT && kind != JoinKind.RIGHT)
        || !calls.stream().allMatch(call -> readsOnlyLeft(call, join))
        || !keyValues.stream().allMatch(Effects::isMovable)) {
      return Optional.empty();
    }
    Set<Symbol> read = new HashSet<>(Exprs.symbols(Exprs.and(Joins.conditions(join))));
    keyValues.forEach(value -> read.addAll(Exprs.symbols(value)));
    List<Symbol> earlyKeys = join.left().outputs().stream().filter(read::contains).toList();
    if (!pays(aggregate, join, earlyKeys)) {
      return Optional.empty();
    }
    return TwoSteps.of(calls, names)
        .map(
            steps -> {
              PlanNode early = new Aggregate(join.left(), earlyKeys, steps.partial());
              Join joined =
                  JoinOrdering.smallerSideBuilding(
                      new Join(kind, early, join.right(), join.keys(), join.residual()), estimator);
              List<Symbol> states = steps.partial().stream().map(AggregateCall::output).toList();
              PlanNode keyed =
                  Plans.project(
                      joined,
                      Stream.concat(aggregate.keys().stream(), states.stream()).toList(),
                      Stream.concat(keyValues.stream(), states.stream()).toList());
              return steps.finish(
                  new Aggregate(keyed, aggregate.keys(), steps.merging()), aggregate.outputs());
            });
  }

  private static AggregateCall inline(AggregateCall call, Map<Symbol, Expr> definitions) {
    List<Expr> arguments =
        call.arguments().stream().map(argument -> Exprs.substitute(argument, definitions)).toList();
    return call.withArguments(arguments);
  }

  /** An argument must not fail on a row that the join drops, and must be NULL on a padded one. */
  private static boolean readsOnlyLeft(AggregateCall call, Join join) {
    return FUNCTIONS.contains(call.function())
        && call.filter() == null
        && call.arguments().size() <= 1
        && call.arguments().stream()
            .allMatch(
                argument ->
                    cannotFail(argument)
                        && join.left().outputs().containsAll(Exprs.symbols(argument)))
        && (join.kind() != JoinKind.RIGHT
            || call.arguments().stream()
                .anyMatch(argument -> !Predicates.nullSources(argument).isEmpty()));
  }

  private static boolean cannotFail(Expr expr) {
    if (!(expr instanceof Call call)) {
      return true;
    }
    Type type = call.type();
    boolean roomy =
        type.isFloating() || (type.is(Type.Kind.DECIMAL) && type.precision() < MAX_DECIMAL_DIGITS);
    boolean divides =
        call.function().equals(Operators.DIVIDE)
            && call.arguments().get(1) instanceof Literal divisor
            && ColumnEstimate.position(divisor) >= 1;
    return (roomy && (divides || WIDENING_ARITHMETIC.contains(call.function())))
        ? call.arguments().stream().allMatch(EagerAggregation::cannotFail)
        : Effects.isMovable(call) && !FunctionTable.mayFail(call);
  }

  private boolean pays(Aggregate aggregate, Join join, List<Symbol> earlyKeys) {
    RelationEstimate input = estimator.of(join.left());
    double groups = input.groups(earlyKeys);
    // Grouping by a few numbers in place of many texts pays even if it reduces less.
    boolean narrowerKeys =
        4 * input.bytes(earlyKeys) / input.rows()
            < estimator.of(aggregate).bytes(aggregate.keys()) / estimator.rows(aggregate);
    return input.rows() >= MIN_INPUT_ROWS
        && earlyKeys.stream().noneMatch(key -> input.column(key).guessed())
        && input.rows() >= (narrowerKeys ? MIN_REDUCTION / 4 : MIN_REDUCTION) * groups
        && estimator.rows(join) >= MIN_SHARE_JOINING * input.rows()
        && groups <= Math.max(CHEAP_GROUPS, 2 * estimator.rows(aggregate));
  }
}
