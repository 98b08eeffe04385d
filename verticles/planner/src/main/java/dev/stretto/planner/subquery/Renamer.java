package dev.stretto.planner.subquery;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Lambda;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.WindowCall;
import dev.stretto.planner.analysis.Cancellation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Rebuilds a plan with other symbols. The inside of a shared subplan stays as it is. */
public final class Renamer {
  private final UnaryOperator<Symbol> rename;
  private final UnaryOperator<SourceId> renumber;

  private Renamer(UnaryOperator<Symbol> rename, UnaryOperator<SourceId> renumber) {
    this.rename = rename;
    this.renumber = renumber;
  }

  /** Makes the plan read other columns of its enclosing query. */
  public static PlanNode replace(PlanNode plan, Map<Symbol, Symbol> replacements) {
    return new Renamer(symbol -> replacements.getOrDefault(symbol, symbol), id -> id).node(plan);
  }

  /** A plan that can stand beside the original in one query. Its outputs match by position. */
  public static PlanNode copy(PlanNode plan, Names names) {
    Set<Symbol> outer = Subplans.correlation(plan);
    Map<Symbol, Symbol> copies = new HashMap<>();
    return new Renamer(
            symbol -> outer.contains(symbol) ? symbol : copies.computeIfAbsent(symbol, names::like),
            id -> names.source())
        .node(plan);
  }

  private PlanNode node(PlanNode node) {
    Cancellation.check();
    if (node instanceof Shared shared) {
      return new Shared(shared.id(), shared.input(), symbols(shared.outputs()));
    } else if (node instanceof Scan scan) {
      return new Scan(
          renumber.apply(scan.id()),
          scan.table(),
          symbols(scan.outputs()),
          scan.columns(),
          scan.constraint(),
          scan.replicated(),
          scan.groupedBy());
    } else if (node instanceof Values values) {
      return new Values(
          symbols(values.outputs()), values.rows().stream().map(this::exprs).toList());
    } else if (node instanceof Union union) {
      return new Union(union.inputs().stream().map(this::node).toList(), symbols(union.outputs()));
    } else if (node instanceof Join join) {
      List<JoinKey> keys =
          join.keys().stream()
              .map(
                  key ->
                      new JoinKey(
                          rename.apply(key.left()), rename.apply(key.right()), key.nullSafe()))
              .toList();
      return new Join(
          join.kind(), node(join.left()), node(join.right()), keys, expr(join.residual()));
    }
    return unary(node, node(node.inputs().get(0)));
  }

  private PlanNode unary(PlanNode node, PlanNode input) {
    if (node instanceof Filter filter) {
      return new Filter(input, expr(filter.predicate()));
    } else if (node instanceof Project project) {
      return new Project(input, symbols(project.outputs()), exprs(project.expressions()));
    } else if (node instanceof Aggregate aggregate) {
      return new Aggregate(
          input,
          symbols(aggregate.keys()),
          aggregate.calls().stream().map(this::aggregate).toList());
    } else if (node instanceof Window window) {
      return new Window(
          input,
          symbols(window.partitionBy()),
          order(window.order()),
          window.calls().stream().map(this::window).toList());
    } else if (node instanceof Sort sort) {
      return new Sort(input, order(sort.order()));
    } else if (node instanceof Unnest unnest) {
      Symbol ordinality = unnest.ordinality();
      return new Unnest(
          input,
          exprs(unnest.arrays()),
          symbols(unnest.elements()),
          ordinality == null ? null : rename.apply(ordinality),
          unnest.outer());
    }
    return node.withInputs(List.of(input));
  }

  private AggregateCall aggregate(AggregateCall call) {
    Expr filter = call.filter();
    return new AggregateCall(
        rename.apply(call.output()),
        call.function(),
        exprs(call.arguments()),
        call.distinct(),
        filter == null ? null : expr(filter),
        order(call.order()));
  }

  private WindowCall window(WindowCall call) {
    WindowCall.Frame frame = call.frame();
    return new WindowCall(
        rename.apply(call.output()),
        call.function(),
        exprs(call.arguments()),
        call.ignoreNulls(),
        new WindowCall.Frame(frame.unit(), bound(frame.start()), bound(frame.end())));
  }

  private WindowCall.Bound bound(WindowCall.Bound bound) {
    Expr offset = bound.offset();
    return offset == null ? bound : new WindowCall.Bound(bound.edge(), expr(offset));
  }

  private List<SortKey> order(List<SortKey> order) {
    return order.stream()
        .map(key -> new SortKey(rename.apply(key.symbol()), key.descending(), key.nullsFirst()))
        .toList();
  }

  private List<Symbol> symbols(List<Symbol> symbols) {
    return symbols.stream().map(rename).toList();
  }

  private List<Expr> exprs(List<Expr> exprs) {
    return exprs.stream().map(this::expr).toList();
  }

  private Expr expr(Expr expr) {
    return Exprs.rewrite(
        expr,
        part -> {
          if (part instanceof Lambda lambda) {
            return new Lambda(symbols(lambda.parameters()), lambda.body());
          }
          return part instanceof Symbol symbol ? rename.apply(symbol) : part;
        });
  }
}
