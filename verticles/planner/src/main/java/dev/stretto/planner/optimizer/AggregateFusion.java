package dev.stretto.planner.optimizer;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Computes aggregates without keys over the same tables in one pass, as a shared subplan. The tests
 * in which they differ become filters of their calls.
 */
final class AggregateFusion {
  /** These give the same from no partial results as from no rows. */
  private static final Set<String> FUNCTIONS = Set.of("count", "sum", "min", "max", "avg");

  /** An aggregate's tests and calls, over the scans that all its rivals will use. */
  private record Member(Aggregate original, Set<Expr> conditions, List<AggregateCall> calls) {}

  /** Aggregates can be fused if they join the same scans in the same way. */
  private record Source(List<Scan> scans, Set<Expr> joins) {}

  private final Estimator estimator;
  private final Names names;
  private final Map<List<Object>, Scan> commonScans = new HashMap<>();
  private final Map<Source, List<Member>> members = new LinkedHashMap<>();
  private final Map<PlanNode, PlanNode> replacements = new IdentityHashMap<>();

  AggregateFusion(Estimator estimator, Names names) {
    this.estimator = estimator;
    this.names = names;
  }

  PlanNode apply(PlanNode plan) {
    if (plan.find(Aggregate.class).stream().filter(node -> node.keys().isEmpty()).count() < 2) {
      return plan;
    }
    collect(plan);
    int id = plan.find(Shared.class).stream().mapToInt(Shared::id).max().orElse(0);
    for (Map.Entry<Source, List<Member>> group : members.entrySet()) {
      if (group.getValue().size() > 1 && pays(group.getKey(), group.getValue())) {
        fuse(++id, group.getKey(), group.getValue());
      }
    }
    return replacements.isEmpty() ? plan : replace(plan);
  }

  private PlanNode replace(PlanNode node) {
    PlanNode replacement = replacements.get(node);
    if (replacement != null) {
      return replacement;
    }
    return node instanceof Shared ? node : node.mapInputs(this::replace);
  }

  private void collect(PlanNode node) {
    if (node instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      ScanBlock.of(aggregate.input()).ifPresent(block -> enroll(aggregate, block));
    }
    if (!(node instanceof Shared)) {
      node.inputs().forEach(this::collect);
    }
  }

  private void enroll(Aggregate aggregate, ScanBlock block) {
    Map<Symbol, Symbol> renamed = new HashMap<>();
    List<Scan> scans = new ArrayList<>();
    for (Scan scan : block.scans()) {
      Scan common =
          commonScans.computeIfAbsent(
              List.of(scan.table(), scan.columns()),
              unseen -> (Scan) SimpleScans.copy(scan, names));
      scans.add(common);
      renamed.putAll(Plans.pair(scan.outputs(), common.outputs()));
    }
    UnaryOperator<Expr> common = expr -> Exprs.substitute(block.resolve(expr), renamed);
    Set<Expr> conditions =
        block.conditions().stream()
            .map(common)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    List<AggregateCall> calls =
        aggregate.calls().stream()
            .map(call -> call.withArguments(call.arguments().stream().map(common).toList()))
            .toList();
    if (!calls.isEmpty()
        && calls.stream().allMatch(this::canBeFiltered)
        && conditions.stream().noneMatch(FunctionTable::mayFail)) {
      Set<Expr> joins =
          conditions.stream()
              .filter(test -> scans.stream().noneMatch(scan -> readsOnly(test, scan)))
              .collect(Collectors.toSet());
      members
          .computeIfAbsent(new Source(scans, joins), source -> new ArrayList<>())
          .add(new Member(aggregate, conditions, calls));
    }
  }

  /** A call's argument will be computed for the other members' rows too. */
  private boolean canBeFiltered(AggregateCall call) {
    return !call.distinct()
        && call.filter() == null
        && call.order().isEmpty()
        && FUNCTIONS.contains(call.function())
        && call.arguments().size() <= 1
        && TwoSteps.of(List.of(call), names).isPresent()
        && call.arguments().stream()
            .allMatch(argument -> Effects.isMovable(argument) && !FunctionTable.mayFail(argument));
  }

  private static boolean readsOnly(Expr test, Scan scan) {
    return scan.outputs().containsAll(Exprs.symbols(test));
  }

  /** Selective scans may each skip most of the table, where one for all of them could not. */
  private boolean pays(Source source, List<Member> group) {
    Scan largest =
        source.scans().stream().max(Comparator.comparingDouble(estimator::rows)).orElseThrow();
    double wanted = 0;
    for (Member member : group) {
      wanted +=
          estimator.rows(
              Plans.filter(
                  largest,
                  member.conditions().stream().filter(test -> readsOnly(test, largest)).toList()));
    }
    return wanted >= estimator.rows(largest)
        || group.stream().map(Member::conditions).distinct().count() == 1;
  }

  private void fuse(int id, Source source, List<Member> group) {
    // Other groups may read the same tables, and a symbol is defined only once.
    Map<Symbol, Symbol> renamed = new HashMap<>();
    List<PlanNode> scans =
        source.scans().stream().map(scan -> SimpleScans.copy(scan, names)).toList();
    for (int i = 0; i < scans.size(); i++) {
      renamed.putAll(Plans.pair(source.scans().get(i).outputs(), scans.get(i).outputs()));
    }
    UnaryOperator<Expr> own = expr -> Exprs.substitute(expr, renamed);
    Set<Expr> conditions = new LinkedHashSet<>(group.get(0).conditions());
    group.forEach(member -> conditions.retainAll(member.conditions()));
    Set<Expr> masks = new LinkedHashSet<>();
    List<AggregateCall> calls = new ArrayList<>();
    List<Expr> maskOfCall = new ArrayList<>();
    for (Member member : group) {
      Expr mask =
          Exprs.and(
              member.conditions().stream().filter(test -> !conditions.contains(test)).toList());
      masks.add(mask);
      for (AggregateCall call : member.calls()) {
        calls.add(
            AggregateCall.of(
                names.like(call.output()),
                call.function(),
                call.arguments().stream().map(own).toArray(Expr[]::new)));
        maskOfCall.add(own.apply(mask));
      }
    }
    if (!masks.contains(Literal.TRUE)) {
      conditions.add(Predicates.or(masks));
    }
    PlanNode joined =
        scans.stream()
            .reduce((left, right) -> new Join(JoinKind.INNER, left, right, List.of(), Literal.TRUE))
            .orElseThrow();
    PlanNode rows = Plans.filter(joined, conditions.stream().map(own).toList());
    share(
        id,
        masks.size() == 1 ? new Aggregate(rows, List.of(), calls) : masked(rows, calls, maskOfCall),
        group);
  }

  /**
   * Groups by the masks first, as the engine is slow to filter many rows for each of many calls.
   */
  private PlanNode masked(PlanNode rows, List<AggregateCall> calls, List<Expr> maskOfCall) {
    TwoSteps steps = TwoSteps.of(calls, names).orElseThrow();
    Map<Expr, Symbol> flags = new LinkedHashMap<>();
    List<AggregateCall> merging = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      Expr mask = maskOfCall.get(i);
      Symbol flag =
          mask.equals(Literal.TRUE)
              ? null
              : flags.computeIfAbsent(mask, test -> names.symbol("wanted", test.type()));
      Expr result = Exprs.substitute(calls.get(i).output(), steps.results());
      Map<Symbol, Symbol> merged = new HashMap<>();
      for (AggregateCall step : steps.merging()) {
        if (Exprs.symbols(result).contains(step.output())) {
          Symbol output = names.like(step.output());
          merged.put(step.output(), output);
          merging.add(
              new AggregateCall(output, step.function(), step.arguments(), false, flag, List.of()));
        }
      }
      results.add(Exprs.substitute(result, merged));
    }
    List<Symbol> keys = List.copyOf(flags.values());
    PlanNode flagged = Plans.extend(rows, Plans.pair(keys, List.copyOf(flags.keySet())));
    return Plans.project(
        new Aggregate(new Aggregate(flagged, keys, steps.partial()), List.of(), merging),
        calls.stream().map(AggregateCall::output).toList(),
        results);
  }

  private void share(int id, PlanNode fused, List<Member> group) {
    int first = 0;
    for (Member member : group) {
      List<Symbol> all = fused.outputs().stream().map(names::like).toList();
      List<Symbol> outputs = member.original().outputs();
      replacements.put(
          member.original(),
          Plans.project(
              new Shared(id, fused, all), outputs, all.subList(first, first + outputs.size())));
      first += outputs.size();
    }
  }
}
