package dev.stretto.scheduler.runtime;

import dev.stretto.catalog.DomainAlgebra;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.status.PlanChange;
import dev.stretto.model.table.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Narrows the scans under a join's probe side to the keys that its finished build side has. Within
 * the join's own stage only splits are pruned, since the engine filters those rows itself.
 */
final class DynamicFilters {
  /** The keys of a finished stage on their way down to scans. */
  private record Keys(Domain domain, StageId from) {}

  private final Draft draft;

  DynamicFilters(Draft draft) {
    this.draft = draft;
  }

  void apply() {
    draft.forEachOpen(
        stage -> draft.put(stage.withFragment(filterJoins(stage.fragment(), stage.id()))));
  }

  private PlanNode filterJoins(PlanNode given, StageId stage) {
    PlanNode node = Plans.rewriteInputs(given, input -> filterJoins(input, stage));
    if (!(node instanceof Join join) || join.kind().emitsUnmatchedLeft()) {
      return node;
    }
    PlanNode probe = join.left();
    for (JoinKey key : join.keys()) {
      Optional<Keys> keys = key.nullSafe() ? Optional.empty() : keysOf(join.right(), key.right());
      if (keys.isPresent()) {
        probe = new Descent(keys.get(), stage, false).narrow(probe, key.left());
      }
    }
    return join.withInputs(List.of(probe, join.right()));
  }

  private Optional<Keys> keysOf(PlanNode build, Symbol key) {
    if (build instanceof Project project
        && Plans.definitions(project).get(key) instanceof Symbol source) {
      return keysOf(project.input(), source);
    }
    if (!(build instanceof RemoteSource source)) {
      return Optional.empty();
    }
    Stage stage = draft.stage(source.stage());
    int position = stage.output().summaryKeys().indexOf(producerColumn(source, key));
    return draft
        .settledOutput(source)
        .filter(outputs -> position >= 0)
        .flatMap(
            outputs ->
                outputs.stream()
                    .map(output -> output.summaries().get(position))
                    .reduce(DomainAlgebra::union))
        .filter(domain -> domain.low() != null || domain.high() != null)
        .map(
            domain ->
                new Keys(
                    new Domain(domain.low(), domain.high(), domain.values(), false), stage.id()));
  }

  private Symbol producerColumn(RemoteSource source, Symbol column) {
    return draft.stage(source.stage()).fragment().outputs().get(source.outputs().indexOf(column));
  }

  /**
   * Follows a column down through one stage, wherever dropping rows only drops rows with the same
   * value above.
   */
  private final class Descent {
    private static final int MAX_LISTED_VALUES = 500;

    private final Keys keys;
    private final StageId stage;
    private final boolean filtersRows;

    Descent(Keys keys, StageId stage, boolean filtersRows) {
      this.keys = keys;
      this.stage = stage;
      this.filtersRows = filtersRows;
    }

    PlanNode narrow(PlanNode node, Symbol column) {
      if (node instanceof Scan scan) {
        return narrowScan(scan, column);
      }
      if (node instanceof RemoteSource source && draft.isOwnedBy(source)) {
        Stage producer = draft.stage(source.stage());
        draft.put(
            producer.withFragment(
                new Descent(keys, producer.id(), true)
                    .narrow(producer.fragment(), producerColumn(source, column))));
      }
      if (node instanceof Join join) {
        return join.withInputs(
            List.of(narrowLeft(join, column), narrowLeft(join.flipped(), column)));
      }
      if (node instanceof Union union) {
        return union.mapInputs(
            branch -> narrow(branch, branch.outputs().get(union.outputs().indexOf(column))));
      }
      if (node instanceof Project project) {
        return Plans.definitions(project).get(column) instanceof Symbol source
            ? project.withInput(narrow(project.input(), source))
            : node;
      }
      return passes(node, column) ? node.mapInputs(input -> narrow(input, column)) : node;
    }

    private boolean passes(PlanNode node, Symbol column) {
      return node instanceof Filter
          || (node instanceof Aggregate aggregate && aggregate.keys().contains(column))
          || (node instanceof Window window && window.partitionBy().contains(column))
          || (node instanceof Unnest unnest && unnest.input().outputs().contains(column));
    }

    /** Narrows the left input by the column itself, or by a key that equals it. */
    private PlanNode narrowLeft(Join join, Symbol column) {
      if (join.left().outputs().contains(column)) {
        return join.kind().emitsUnmatchedRight() ? join.left() : narrow(join.left(), column);
      }
      return join.keys().stream()
          .filter(key -> key.right().equals(column) && !join.kind().emitsUnmatchedLeft())
          .findFirst()
          .map(key -> narrow(join.left(), key.left()))
          .orElse(join.left());
    }

    private PlanNode narrowScan(Scan scan, Symbol symbol) {
      String column = scan.columns().get(scan.outputs().indexOf(symbol));
      Domain before = scan.constraint().getOrDefault(column, DomainAlgebra.ANY);
      Domain after = DomainAlgebra.intersect(before, keys.domain());
      if (after.equals(before)) {
        return scan;
      }
      Map<String, Domain> constraint = new TreeMap<>(scan.constraint());
      constraint.put(column, after);
      List<Expr> tests = tests(symbol);
      draft.record(
          stage,
          PlanChange.Kind.DYNAMIC_FILTER,
          "the keys of stage "
              + keys.from()
              + " limit "
              + scan.table()
              + "."
              + column
              + " to "
              + description());
      return Plans.filter(scan.withConstraint(constraint), filtersRows ? tests : List.of());
    }

    private String description() {
      Domain domain = keys.domain();
      return domain.values() == null
          ? "a range"
          : domain.values().size() + (domain.values().size() == 1 ? " value" : " values");
    }

    private List<Expr> tests(Symbol symbol) {
      Domain domain = keys.domain();
      List<Expr> tests = new ArrayList<>();
      if (domain.low() != null) {
        tests.add(Exprs.predicate(Operators.GREATER_OR_EQUAL, symbol, domain.low()));
      }
      if (domain.high() != null) {
        tests.add(Exprs.predicate(Operators.LESS_OR_EQUAL, symbol, domain.high()));
      }
      List<Literal> values = domain.values();
      if (values != null && !values.isEmpty() && values.size() <= MAX_LISTED_VALUES) {
        tests.add(
            Exprs.predicate(
                Operators.IN,
                Stream.concat(Stream.of(symbol), values.stream()).toArray(Expr[]::new)));
      }
      return tests;
    }
  }
}
