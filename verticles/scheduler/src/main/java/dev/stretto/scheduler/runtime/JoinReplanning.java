package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.ClusterShape;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.session.SessionProperties.JoinDistribution;
import dev.stretto.model.session.SessionProperties.Materialization;
import dev.stretto.model.status.PlanChange;
import java.util.List;
import java.util.Optional;

/** Revises partitioned joins by the real sizes of their inputs. */
final class JoinReplanning {
  /** Sides are swapped only for a clear gain. */
  private static final double SWAP_RATIO = 1.5;

  private final Draft draft;
  private final Session session;
  private final ClusterShape cluster;

  JoinReplanning(Draft draft, Session session, ClusterShape cluster) {
    this.draft = draft;
    this.session = session;
    this.cluster = cluster;
  }

  void apply() {
    draft.forEachOpen(
        stage -> {
          if (stage.distribution() == Distribution.PARTITIONED && !broadcast(stage)) {
            measureProbes(stage);
            draft.put(
                stage.withFragment(
                    Plans.select(
                        swapSides(stage.fragment(), stage.id()), stage.fragment().outputs())));
          }
        });
  }

  /** Runs the join where its probe rows are made, if all that it builds from turned out small. */
  private boolean broadcast(Stage stage) {
    if (session.get(SessionProperties.JOIN_DISTRIBUTION_TYPE) != JoinDistribution.AUTOMATIC) {
      return false;
    }
    RemoteSource probe = drivingSource(stage).filter(draft::isOwnedBy).orElse(null);
    if (probe == null) {
      return false;
    }
    List<RemoteSource> builds =
        stage.remoteSources().stream()
            .filter(source -> !source.replicated() && !source.equals(probe))
            .toList();
    double bytes = builds.stream().mapToDouble(build -> draft.size(build).bytes()).sum();
    if (builds.isEmpty()
        || !builds.stream().allMatch(draft::isFinished)
        || bytes
            > cluster.broadcastLimit(session.get(SessionProperties.JOIN_MAX_BROADCAST_TABLE_SIZE))
        || bytes * Math.max(2, cluster.slots()) > draft.size(probe).bytes()) {
      return false;
    }
    Stage producer = draft.stage(probe.stage());
    PlanNode rows =
        Plans.project(producer.fragment(), probe.outputs(), producer.fragment().outputs());
    PlanNode fragment =
        Plans.rewriteLeaves(
            stage.fragment(),
            RemoteSource.class,
            source -> source.equals(probe) ? rows : source.everywhere());
    draft.record(
        stage.id(),
        PlanChange.Kind.BROADCAST_JOIN,
        "the build side is only "
            + Draft.bytesText(bytes)
            + ", so stage "
            + producer.id()
            + " runs here and its "
            + Draft.bytesText(draft.size(probe).bytes())
            + " or so are not shuffled");
    draft.put(
        stage.running(
            fragment, producer.distribution(), stage.repeatable() && producer.repeatable()));
    draft.dropUnread();
    return true;
  }

  /**
   * The partitioned source whose rows any task may take, if it also gets the rows of the others
   * that match.
   */
  static Optional<RemoteSource> drivingSource(Stage stage) {
    boolean buildsAgree =
        stage.repeatable()
            || stage.fragment().find(Join.class).stream()
                .allMatch(
                    join -> onlySource(join.right()).isPresent() || !readsPartition(join.right()));
    return Plans.drivingLeaf(stage.fragment())
        .filter(leaf -> buildsAgree && leaf instanceof RemoteSource source && !source.replicated())
        .map(RemoteSource.class::cast);
  }

  private static boolean readsPartition(PlanNode node) {
    return node.find(RemoteSource.class).stream().anyMatch(source -> !source.replicated());
  }

  /**
   * Once a join is sure to stay partitioned, its probe side is materialized too: real sizes then
   * settle its sides, its partitions and its skew. A plain LIMIT would lose its early end.
   */
  private void measureProbes(Stage stage) {
    boolean endsEarly =
        stage.fragment().find(Limit.class).stream()
            .anyMatch(limit -> !(limit.input() instanceof Sort));
    boolean waiting =
        stage.remoteSources().stream()
            .anyMatch(
                source -> draft.stage(source.stage()).materialized() && !draft.isFinished(source));
    if (endsEarly
        || waiting
        || session.get(SessionProperties.EXCHANGE_MATERIALIZATION_STRATEGY)
            != Materialization.AUTOMATIC) {
      return;
    }
    for (Join join : stage.fragment().find(Join.class)) {
      if (onlySource(join.right()).isPresent()) {
        onlySource(join.left())
            .filter(draft::isOwnedBy)
            .ifPresent(probe -> draft.put(draft.stage(probe.stage()).asMaterialized()));
      }
    }
  }

  private PlanNode swapSides(PlanNode given, StageId stage) {
    PlanNode node = Plans.rewriteInputs(given, input -> swapSides(input, stage));
    if (!(node instanceof Join join) || join.keys().isEmpty()) {
      return node;
    }
    Estimate probe =
        onlySource(join.left()).filter(draft::isFinished).map(draft::size).orElse(null);
    Estimate build =
        onlySource(join.right()).filter(draft::isFinished).map(draft::size).orElse(null);
    if (probe == null
        || build == null
        || build.bytes() <= SWAP_RATIO * probe.bytes()
        || build.rows() <= probe.rows()) {
      return node;
    }
    draft.record(
        stage,
        PlanChange.Kind.SWAP_JOIN_SIDES,
        "the build side has "
            + Draft.bytesText(build.bytes())
            + " and the probe side "
            + Draft.bytesText(probe.bytes()));
    return join.flipped();
  }

  /** The partitioned source that the node is, but for a choice of columns. */
  private static Optional<RemoteSource> onlySource(PlanNode node) {
    if (node instanceof Project project
        && project.expressions().stream().allMatch(Symbol.class::isInstance)) {
      return onlySource(project.input());
    }
    return node instanceof RemoteSource source && !source.replicated()
        ? Optional.of(source)
        : Optional.empty();
  }
}
