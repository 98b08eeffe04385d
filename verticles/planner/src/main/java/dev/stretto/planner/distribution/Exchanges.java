package dev.stretto.planner.distribution;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.type.Type;
import dev.stretto.planner.distribution.Part.Spread;
import dev.stretto.planner.optimizer.Effects;
import dev.stretto.planner.optimizer.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Closes parts into stages, and gives the parts that read them. */
final class Exchanges {
  /**
   * What the reader does with an exchange's rows.
   *
   * @param waits whether it gives no row before it has read them all
   * @param summaryKeys columns whose values can prune the other side of a join
   */
  record Use(boolean waits, List<Symbol> summaryKeys) {
    static final Use STREAM = new Use(false, List.of());
    static final Use WAIT = new Use(true, List.of());
  }

  private final List<Stage> stages = new ArrayList<>();
  private final Session session;
  private final Sizing sizing;
  private final Names names;

  Exchanges(Session session, Sizing sizing, Names names) {
    this.session = session;
    this.sizing = sizing;
    this.names = names;
  }

  Part gather(Part part, Use use) {
    return part.isOneTask()
        ? part
        : Part.of(exchange(part, List.of(), use, false, List.of()), part.size(), Spread.SINGLE);
  }

  /** Gathers a part whose every task sorts its rows. */
  Part merge(Part part, List<SortKey> order) {
    return Part.of(exchange(part, List.of(), Use.STREAM, false, order), part.size(), Spread.SINGLE);
  }

  Part hash(Part part, List<Symbol> keys, Use use) {
    return hashed(exchange(part, keys, use, false, List.of()), part.size(), keys);
  }

  static Part hashed(PlanNode source, Estimate size, List<Symbol> keys) {
    return new Part(
        source,
        size,
        Spread.PARTITIONED,
        keys.isEmpty() ? List.of() : List.of(Partitioning.hashed(keys)));
  }

  /** A node that gives every task all of the part's rows. */
  PlanNode replicate(Part part, Use use) {
    if (part.spread() == Spread.ANYWHERE) {
      return part.node();
    }
    if (isStored(part.node())) {
      return Plans.rewriteLeaves(part.node(), RemoteSource.class, RemoteSource::everywhere);
    }
    return exchange(part, List.of(), use, true, List.of());
  }

  /** Whether it only picks columns of a materialized stage's output. */
  private boolean isStored(PlanNode node) {
    return node instanceof RemoteSource source
        ? stages.get(source.stage().value() - 1).materialized()
        : node instanceof Project project
            && project.expressions().stream().allMatch(Symbol.class::isInstance)
            && isStored(project.input());
  }

  Part toWriters(Part part) {
    return Part.of(
        exchange(part, List.of(), Use.STREAM, false, List.of()), part.size(), Spread.SCALED);
  }

  private PlanNode exchange(
      Part part, List<Symbol> hashKeys, Use use, boolean replicated, List<SortKey> order) {
    boolean materialized =
        switch (session.get(SessionProperties.EXCHANGE_MATERIALIZATION_STRATEGY)) {
          case AUTOMATIC -> use.waits();
          case NONE -> false;
          case ALL -> true;
        };
    Stage stage = add(part, hashKeys, materialized, use.summaryKeys());
    return read(stage, part.node().outputs(), replicated, order);
  }

  /** A stage that several sources may read. */
  Stage store(Part part, List<Symbol> hashKeys, List<Symbol> summaryKeys) {
    return add(part, hashKeys, true, summaryKeys);
  }

  PlanNode read(Stage stage, List<Symbol> outputs, boolean replicated, List<SortKey> order) {
    List<Symbol> carried = outputs.isEmpty() ? List.of(names.symbol("row", Type.BOOLEAN)) : outputs;
    return Plans.select(
        new RemoteSource(names.source(), stage.id(), carried, replicated, order), outputs);
  }

  private Stage add(
      Part part, List<Symbol> hashKeys, boolean materialized, List<Symbol> summaryKeys) {
    int limit = session.get(SessionProperties.QUERY_MAX_STAGE_COUNT);
    if (stages.size() + 2 > limit) {
      throw new StrettoException(
          ErrorCode.QUERY_HAS_TOO_MANY_STAGES,
          "The query needs more than " + limit + " stages, which query_max_stage_count allows");
    }
    // Arrow batches need a column to count their rows by.
    PlanNode fragment =
        part.node().outputs().isEmpty()
            ? Plans.extend(part.node(), Map.of(names.symbol("row", Type.BOOLEAN), Literal.TRUE))
            : part.node();
    boolean summarized =
        materialized
            && session.get(SessionProperties.ENABLE_DYNAMIC_FILTERING)
            && isRepeatable(fragment);
    OutputLayout layout =
        new OutputLayout(
            hashKeys,
            hashKeys.isEmpty() ? 1 : sizing.buckets(),
            summarized ? summaryKeys : List.of());
    Stage stage = stage(stages.size() + 1, part, fragment, layout, materialized);
    stages.add(stage);
    return stage;
  }

  QueryPlan finish(Part root) {
    List<Stage> rootFirst = new ArrayList<>(stages);
    rootFirst.add(stage(0, root, root.node(), OutputLayout.UNDIVIDED, false));
    Collections.reverse(rootFirst);
    return new QueryPlan(rootFirst);
  }

  private static Stage stage(
      int id, Part part, PlanNode fragment, OutputLayout layout, boolean materialized) {
    Map<SourceId, String> grouped =
        part.spread() == Spread.GROUPED ? part.partitionings().get(0).clusteredColumns() : Map.of();
    PlanNode placed =
        Plans.rewriteLeaves(
            fragment,
            Scan.class,
            scan -> scan.placed(scan.replicated() && !part.isOneTask(), grouped.get(scan.id())));
    return new Stage(
        new StageId(id),
        placed,
        part.spread().distribution,
        layout,
        materialized,
        isRepeatable(fragment),
        part.size());
  }

  static boolean isRepeatable(PlanNode fragment) {
    return fragment.find(PlanNode.class).stream().allMatch(Effects::isRepeatable);
  }
}
