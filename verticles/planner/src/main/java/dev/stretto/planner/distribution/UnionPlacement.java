package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.Plans;
import dev.stretto.planner.distribution.Exchanges.Use;
import dev.stretto.planner.distribution.Part.Spread;
import dev.stretto.planner.optimizer.Estimator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts the branches of a UNION ALL in one stage, moving as few of them as it can. */
final class UnionPlacement {
  private final Estimator estimator;
  private final Sizing sizing;
  private final Exchanges exchanges;
  private final HashKeys hashKeys;

  UnionPlacement(Estimator estimator, Sizing sizing, Exchanges exchanges, HashKeys hashKeys) {
    this.estimator = estimator;
    this.sizing = sizing;
    this.exchanges = exchanges;
    this.hashKeys = hashKeys;
  }

  Part place(Union node, List<Part> branches) {
    Estimate size = estimator.size(node);
    if (branches.stream().allMatch(Part::isOneTask)) {
      boolean anywhere = branches.stream().allMatch(branch -> branch.spread() == Spread.ANYWHERE);
      return unite(node, branches.stream(), anywhere ? Spread.ANYWHERE : Spread.SINGLE);
    }
    List<Part> scanning = branches.stream().flatMap(branch -> asSource(branch).stream()).toList();
    if (scanning.size() == branches.size()) {
      return unite(node, scanning.stream(), Spread.SOURCE);
    }
    if (sizing.isSmall(size) || node.outputs().isEmpty()) {
      return unite(
          node,
          branches.stream().map(branch -> exchanges.gather(branch, Use.STREAM)),
          Spread.SINGLE);
    }
    List<Symbol> wished = hashKeys.of(node, List.of());
    if (!wished.isEmpty()
        && branches.stream().noneMatch(branch -> branch.spread() == Spread.PARTITIONED)) {
      return hashedUnion(node, branches, wished);
    }
    return unite(
        node,
        IntStream.range(0, branches.size())
            .mapToObj(
                i ->
                    branches.get(i).spread() == Spread.PARTITIONED
                        ? branches.get(i)
                        : exchanges.hash(
                            branches.get(i), hashKeys.spreading(node.inputs().get(i)), Use.STREAM)),
        Spread.PARTITIONED);
  }

  /** Branches that must all be shuffled anyway go by the keys that the operator above needs. */
  private Part hashedUnion(Union node, List<Part> branches, List<Symbol> keys) {
    List<Part> hashed = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      Map<Symbol, Symbol> own = Plans.pair(node.outputs(), node.inputs().get(i).outputs());
      hashed.add(exchanges.hash(branches.get(i), keys.stream().map(own::get).toList(), Use.STREAM));
    }
    Part united = unite(node, hashed.stream(), Spread.PARTITIONED);
    return Exchanges.hashed(united.node(), united.size(), keys);
  }

  private Part unite(Union node, Stream<Part> branches, Spread spread) {
    List<PlanNode> inputs = branches.map(Part::node).toList();
    return Part.of(
        node.withInputs(
            IntStream.range(0, inputs.size())
                .mapToObj(i -> Plans.select(inputs.get(i), node.inputs().get(i).outputs()))
                .toList()),
        estimator.size(node),
        spread);
  }

  /** The part, if tasks can share it out by splits. */
  private static Optional<Part> asSource(Part part) {
    if (part.spread() != Spread.ANYWHERE) {
      return Optional.of(part).filter(any -> part.spread() == Spread.SOURCE);
    }
    return Plans.drivingLeaf(part.node())
        .filter(Scan.class::isInstance)
        .map(
            driver ->
                Part.of(
                    Plans.rewriteLeaves(
                        part.node(), Scan.class, scan -> scan.placed(!scan.equals(driver), null)),
                    part.size(),
                    Spread.SOURCE));
  }
}
