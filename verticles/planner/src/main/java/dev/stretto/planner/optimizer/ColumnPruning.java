package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Output;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.WindowCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Drops the columns that nothing reads, and merges projections. */
final class ColumnPruning {
  private final Map<Integer, Set<Integer>> sharedColumns = new HashMap<>();

  /** The positions of a shared subplan's columns that the plans pruned so far read. */
  Set<Integer> columnsReadOf(int sharedId) {
    return sharedColumns.getOrDefault(sharedId, Set.of());
  }

  /** The plan with the same outputs. */
  PlanNode apply(PlanNode plan) {
    return exactly(plan, plan.outputs());
  }

  private PlanNode exactly(PlanNode node, List<Symbol> columns) {
    return Plans.select(prune(node, Set.copyOf(columns)), columns);
  }

  /** Only the needed columns, so that sizes are right if the rows are stored or sent. */
  private PlanNode narrow(PlanNode node, Set<Symbol> needed) {
    PlanNode pruned = prune(node, needed);
    return Plans.select(pruned, keep(pruned.outputs(), needed));
  }

  /** A node with at least those of its outputs that are needed. */
  private PlanNode prune(PlanNode node, Set<Symbol> needed) {
    return node.accept(new Pruner(needed));
  }

  private static List<Symbol> keep(List<Symbol> columns, Set<Symbol> needed) {
    return columns.stream().filter(needed::contains).toList();
  }

  static <T> List<T> at(List<T> items, List<Integer> positions) {
    return positions.stream().map(items::get).toList();
  }

  private final class Pruner implements PlanNode.Visitor<PlanNode> {
    private final Set<Symbol> needed;
    private final Set<Symbol> read = new HashSet<>();

    Pruner(Set<Symbol> needed) {
      this.needed = needed;
    }

    private List<Integer> neededPositions(PlanNode node) {
      List<Symbol> outputs = node.outputs();
      return IntStream.range(0, outputs.size())
          .filter(i -> needed.contains(outputs.get(i)))
          .boxed()
          .toList();
    }

    private void read(@Nullable Expr expr) {
      if (expr != null) {
        read.addAll(Exprs.symbols(expr));
      }
    }

    private void readOrder(List<SortKey> order) {
      order.forEach(key -> read.add(key.symbol()));
    }

    private PlanNode passedThrough(PlanNode input) {
      read.addAll(needed);
      return narrow(input, read);
    }

    @Override
    public PlanNode scan(Scan node) {
      List<Integer> kept = neededPositions(node);
      return new Scan(
          node.id(),
          node.table(),
          at(node.outputs(), kept),
          at(node.columns(), kept),
          node.constraint(),
          node.replicated(),
          node.groupedBy());
    }

    @Override
    public PlanNode values(Values node) {
      List<Integer> kept = neededPositions(node);
      return new Values(
          at(node.outputs(), kept),
          node.rows().stream()
              .map(row -> at(row, kept).stream().map(Simplifier::simplify).toList())
              .toList());
    }

    @Override
    public PlanNode remoteSource(RemoteSource node) {
      return node;
    }

    @Override
    public PlanNode filter(Filter node) {
      read(node.predicate());
      read.addAll(needed);
      return node.withInput(prune(node.input(), read));
    }

    @Override
    public PlanNode project(Project node) {
      List<Integer> kept = neededPositions(node);
      List<Symbol> outputs = at(node.outputs(), kept);
      List<Expr> values = at(node.expressions(), kept);
      values.forEach(this::read);
      PlanNode input = prune(node.input(), read);
      if (input instanceof Project inner) {
        Map<Symbol, Expr> definitions = Plans.definitions(inner);
        if (Inlining.canMoveInto(values, definitions)) {
          return Plans.project(
              inner.input(),
              outputs,
              values.stream().map(value -> Inlining.inline(value, definitions)).toList());
        }
      }
      return Plans.project(input, outputs, values);
    }

    @Override
    public PlanNode join(Join node) {
      Joins.conditions(node).forEach(this::read);
      return node.mapInputs(this::passedThrough);
    }

    @Override
    public PlanNode aggregate(Aggregate node) {
      List<AggregateCall> calls =
          node.calls().stream().filter(call -> needed.contains(call.output())).toList();
      if (calls.isEmpty() && node.keys().isEmpty()) {
        return new Values(List.of(), List.of(List.of()));
      }
      read.addAll(node.keys());
      for (AggregateCall call : calls) {
        call.arguments().forEach(this::read);
        read(call.filter());
        readOrder(call.order());
      }
      return new Aggregate(narrow(node.input(), read), node.keys(), calls, node.partial());
    }

    @Override
    public PlanNode window(Window node) {
      List<WindowCall> calls =
          node.calls().stream().filter(call -> needed.contains(call.output())).toList();
      if (calls.isEmpty()) {
        return prune(node.input(), needed);
      }
      read.addAll(node.partitionBy());
      readOrder(node.order());
      for (WindowCall call : calls) {
        call.arguments().forEach(this::read);
        read(call.frame().start().offset());
        read(call.frame().end().offset());
      }
      return new Window(passedThrough(node.input()), node.partitionBy(), node.order(), calls);
    }

    @Override
    public PlanNode sort(Sort node) {
      readOrder(node.order());
      return node.withInput(passedThrough(node.input()));
    }

    /** Sinks beneath projections, to stand directly over its sort. */
    @Override
    public PlanNode limit(Limit node) {
      if (node.count() == 0) {
        return Plans.empty(keep(node.outputs(), needed));
      }
      if (node.input() instanceof Project project) {
        return prune(project.withInput(node.withInput(project.input())), needed);
      }
      return node.withInput(
          node.input() instanceof Sort
              ? prune(node.input(), needed)
              : narrow(node.input(), needed));
    }

    @Override
    public PlanNode union(Union node) {
      List<Integer> kept = neededPositions(node);
      List<PlanNode> branches =
          node.inputs().stream()
              .map(branch -> exactly(branch, at(branch.outputs(), kept)))
              .toList();
      return new Union(branches, at(node.outputs(), kept));
    }

    @Override
    public PlanNode unnest(Unnest node) {
      node.arrays().forEach(this::read);
      return node.withInput(passedThrough(node.input()));
    }

    @Override
    public PlanNode shared(Shared node) {
      sharedColumns.computeIfAbsent(node.id(), id -> new HashSet<>()).addAll(neededPositions(node));
      return node;
    }

    @Override
    public PlanNode tableWrite(TableWrite node) {
      return node.withInput(apply(node.input()));
    }

    @Override
    public PlanNode output(Output node) {
      return node.withInput(narrow(node.input(), Set.copyOf(node.outputs())));
    }
  }
}
