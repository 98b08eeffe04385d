package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.type.Type;
import dev.stretto.planner.distribution.Exchanges.Use;
import dev.stretto.planner.optimizer.Estimator;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Decides where the keys of a join's build side should spare its probe side some reading. */
final class JoinFilters {
  /** Keys are reported for a dynamic filter if they may drop some of the probe side. */
  private static final double REPORTED_MAX_SHARE = 0.9;

  /** Skipping partitions must pay for a stage of its own. */
  private static final double PRUNING_MAX_SHARE = 0.35;

  /** A screen must pay for a second hash table, and for probing twice with the rows it lets by. */
  private static final double SCREEN_MAX_SHARE = 0.15;

  private static final double SCREEN_MAX_BUILD_SHARE = 0.01;
  private static final double SCREEN_MIN_PROBE_ROWS = 100_000;

  private final Estimator estimator;
  private final Sizing sizing;
  private final boolean dynamic;

  JoinFilters(Session session, Estimator estimator, Sizing sizing) {
    this.estimator = estimator;
    this.sizing = sizing;
    dynamic =
        session.get(SessionProperties.ENABLE_DYNAMIC_FILTERING)
            && session.get(SessionProperties.RUNTIME_OPTIMIZER_ENABLED);
  }

  /** The share of the probe side's rows that find their keys in the build side. */
  double matchingShare(Join join) {
    return matchingShare(join, join.keys());
  }

  private double matchingShare(Join join, List<JoinKey> keys) {
    return estimator.rows(new Join(JoinKind.SEMI, join.left(), join.right(), keys, Literal.TRUE))
        / estimator.rows(join.left());
  }

  Use buildUse(Join join) {
    return matchingShare(join) > REPORTED_MAX_SHARE
        ? Use.WAIT
        : new Use(true, reportableKeys(join).map(JoinKey::right).distinct().toList());
  }

  private static Stream<JoinKey> reportableKeys(Join join) {
    return join.keys().stream()
        .filter(key -> !key.nullSafe() && !join.kind().emitsUnmatchedLeft())
        .filter(
            key ->
                key.right().type().isIntegral()
                    || key.right().type().is(Type.Kind.DATE)
                    || key.right().type().is(Type.Kind.VARCHAR));
  }

  /**
   * Whether knowing the build side's keys first would skip most partitions of a large table. The
   * engine skips row groups by itself, but knows nothing of partitions.
   */
  boolean prunesPartitions(Join join) {
    return dynamic
        && reportableKeys(join)
            .anyMatch(
                key ->
                    join.left().find(Scan.class).stream().anyMatch(scan -> partitions(key, scan))
                        && matchingShare(join, List.of(key)) <= PRUNING_MAX_SHARE)
        && Exchanges.isRepeatable(join.right());
  }

  private boolean partitions(JoinKey key, Scan scan) {
    int position = scan.outputs().indexOf(key.left());
    return position >= 0
        && estimator.table(scan).partitionKeys().contains(scan.columns().get(position))
        && !sizing.fitsOneTask(scan);
  }

  /** The plan with a screen on each join that gains by one. */
  PlanNode screenAll(PlanNode node) {
    PlanNode inputsDone = node.mapInputs(this::screenAll);
    return node instanceof Join join ? screened(join).withInputs(inputsDone.inputs()) : inputsDone;
  }

  /**
   * The engine filters a scan by a join's keys only if the join has one condition. So a join with
   * more has its most selective key screen the probe side first.
   */
  Join screened(Join join) {
    if (join.keys().size() + Exprs.conjuncts(join.residual()).size() < 2
        || (join.kind() != JoinKind.INNER && join.kind() != JoinKind.SEMI)
        || estimator.rows(join.left()) < SCREEN_MIN_PROBE_ROWS
        || estimator.rows(join.right()) > SCREEN_MAX_BUILD_SHARE * estimator.rows(join.left())) {
      return join;
    }
    return reportableKeys(join)
        .min(Comparator.comparingDouble(key -> matchingShare(join, List.of(key))))
        .filter(key -> matchingShare(join, List.of(key)) <= SCREEN_MAX_SHARE)
        .map(
            best ->
                new Join(
                    join.kind(),
                    join.left(),
                    join.right(),
                    join.keys().stream()
                        .map(key -> key.equals(best) ? key.screening() : key)
                        .toList(),
                    join.residual()))
        .orElse(join);
  }
}
