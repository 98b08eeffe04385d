package dev.stretto.engine.sql;

import dev.stretto.engine.function.ExprPrinter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Prints an aggregation, together with the projection that feeds it. */
final class AggregatePrinter {
  private static final Set<String> SKETCHES = Set.of("approx_distinct", "approx_set", "$sketch");

  private final Statement statement;
  private final ExprPrinter expressions;

  /** What each symbol of an absorbed projection stands for. */
  private final Map<Symbol, Expr> definitions = new HashMap<>();

  AggregatePrinter(Statement statement) {
    this.statement = statement;
    this.expressions = statement.expressions();
  }

  Select print(PlanNode.Aggregate node, Function<PlanNode, Select> printer) {
    PlanNode source = withoutRepeats(node);
    if (source instanceof PlanNode.Project project && canAbsorb(node, project)) {
      for (int i = 0; i < project.outputs().size(); i++) {
        definitions.put(project.outputs().get(i), project.expressions().get(i));
      }
      source = project.input();
    }
    Select rows = printer.apply(source);
    Map<Symbol, String> computed = new HashMap<>();

    for (Symbol key : node.keys()) {
      Expr value = NestedComparisons.canonical(inline(key));
      if (!value.equals(key)) {
        computed.put(key, expressions.print(value));
      }
    }
    node.calls().forEach(call -> computed.put(call.output(), call(call, node.input())));
    Select input = statement.open(statement.extend(rows, expressions.takeInputColumns()));
    input.compute(node.outputs(), computed);
    return node.keys().isEmpty() ? input.pin(node.outputs()) : input.groupBy(node.keys());
  }

  /** Sketches hash each value in Java, which costs far more than dropping the repeats first. */
  private static PlanNode withoutRepeats(PlanNode.Aggregate node) {
    Set<Symbol> read = new LinkedHashSet<>(node.keys());
    for (AggregateCall call : node.calls()) {
      // A sketch's steps find its size with max.
      boolean ignoresRepeats =
          SKETCHES.contains(call.function())
              || (call.function().equals("max") && call.arguments().size() == 1);
      if (!ignoresRepeats
          || call.filter() != null
          || !call.order().isEmpty()
          || !call.arguments().stream().allMatch(FunctionTable::isDeterministic)) {
        return node.input();
      }
      call.arguments().forEach(argument -> read.addAll(Exprs.symbols(argument)));
    }
    boolean pays =
        node.calls().stream().anyMatch(call -> SKETCHES.contains(call.function()))
            && read.size() == node.keys().size() + 1;
    // The two zeros have different hashes.
    boolean safe = read.stream().noneMatch(column -> column.type().isFloating());
    return pays && safe
        ? new PlanNode.Aggregate(node.input(), List.copyOf(read), List.of())
        : node.input();
  }

  /** Sums are quicker when they see their terms' arithmetic. A template may repeat an argument. */
  private static boolean canAbsorb(PlanNode.Aggregate node, PlanNode.Project project) {
    return project.expressions().stream().allMatch(FunctionTable::isDeterministic)
        && node.calls().stream().allMatch(call -> call.order().isEmpty());
  }

  private Expr inline(Expr expr) {
    return definitions.isEmpty() ? expr : Exprs.substitute(expr, definitions);
  }

  private static boolean followsRowOrder(AggregateCall call, PlanNode input) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      // DuckDB can order a DISTINCT aggregate only by its argument.
      case "set_agg" -> !call.order().isEmpty();
      case "histogram" ->
          isSpelledOut(input) && !call.distinct() && !arguments.get(0).type().isFloating();

      case "min", "max", "min_by", "max_by" ->
          arguments.size() == (call.function().endsWith("_by") ? 2 : 1)
              && arguments.get(arguments.size() - 1).type().isFloating()
              && !call.distinct()
              && isSpelledOut(input);
      default -> false;
    };
  }

  /** Only rows that the query spells out come in an order that Presto's answers can follow. */
  private static boolean isSpelledOut(PlanNode node) {
    return node instanceof PlanNode.Values
        || (!node.inputs().isEmpty()
            && node.inputs().stream().allMatch(AggregatePrinter::isSpelledOut));
  }

  private static String function(AggregateCall call, PlanNode input) {
    // These are otherwise built from parts, each of which would drop its own duplicates.
    if (call.distinct() && List.of("corr", "regr_slope").contains(call.function())) {
      return "$whole_" + call.function();
    }
    return (followsRowOrder(call, input) ? "$ordered_" : "") + call.function();
  }

  private String call(AggregateCall call, PlanNode input) {
    boolean deduplicates = call.distinct() || call.function().equals("set_agg");

    List<Expr> arguments =
        call.arguments().stream()
            .map(this::inline)
            .map(each -> deduplicates ? NestedComparisons.canonical(each) : each)
            .toList();
    String order =
        call.order().isEmpty() || !FunctionTable.isOrderSensitive(call.function())
            ? ""
            : Select.sortKeys(
                call.order(), key -> expressions.print(NestedComparisons.sortable(key)));
    String filter =
        call.filter() == null
            ? ""
            : " FILTER (WHERE " + expressions.condition(inline(call.filter())) + ")";
    return expressions.aggregate(
        function(call, input),
        arguments,
        call.output().type(),
        (name, given) -> {
          boolean distinct = call.distinct() && !given.isEmpty() && !given.startsWith("DISTINCT ");
          return name + (distinct ? "(DISTINCT " : "(") + given + order + ")" + filter;
        });
  }
}
