package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.Expr.Symbol;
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
import dev.stretto.model.plan.PlanNode.Unary;
import dev.stretto.model.plan.PlanNode.Union;
import dev.stretto.model.plan.PlanNode.Unnest;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.PlanNode.Window;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.type.Type;
import dev.stretto.planner.analysis.Cancellation;
import dev.stretto.planner.distribution.Exchanges.Use;
import dev.stretto.planner.distribution.Part.Spread;
import dev.stretto.planner.optimizer.Effects;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Walks a plan from its leaves up, and adds an exchange wherever rows are not where an operator
 * needs them.
 */
final class Distributor implements PlanNode.Visitor<Part> {
  private static final double MIN_WRITTEN_BYTES = 32 << 20;

  /** A clustered column with fewer values for each task would leave tasks idle. */
  private static final int MIN_GROUPS_PER_TASK = 8;

  private static final Set<Type.Kind> MERGEABLE =
      Set.of(
          Type.Kind.BOOLEAN,
          Type.Kind.TINYINT,
          Type.Kind.SMALLINT,
          Type.Kind.INTEGER,
          Type.Kind.BIGINT,
          Type.Kind.DECIMAL,
          Type.Kind.DOUBLE,
          Type.Kind.VARCHAR,
          Type.Kind.DATE,
          Type.Kind.TIMESTAMP);

  private final PlanNode root;
  private final Names names;
  private final Session session;
  private final Estimator estimator;
  private final Sizing sizing;
  private final Exchanges exchanges;
  private final HashKeys hashKeys;
  private final JoinPlacement joins;
  private final UnionPlacement unions;
  private final AggregatePlacement aggregates;
  private final Map<Integer, Stage> sharedStages = new HashMap<>();

  Distributor(PlanNode root, Session session, Estimator estimator, Sizing sizing, Names names) {
    this.root = root;
    this.names = names;
    this.session = session;
    this.estimator = estimator;
    this.sizing = sizing;
    exchanges = new Exchanges(session, sizing, names);
    hashKeys = new HashKeys(root, estimator, sizing.tasks());
    aggregates = new AggregatePlacement(estimator, sizing, exchanges, hashKeys, names);
    unions = new UnionPlacement(estimator, sizing, exchanges, hashKeys);
    joins = new JoinPlacement(session, estimator, sizing, exchanges, aggregates, names);
  }

  QueryPlan plan() {
    return exchanges.finish(place(root));
  }

  private Part place(PlanNode node) {
    Cancellation.check();
    return rechecked(node, node.accept(this));
  }

  /** A part that has become large or unrepeatable is computed only once. */
  private Part rechecked(PlanNode node, Part part) {
    boolean outgrown =
        part.spread() == Spread.ANYWHERE
            && !(Effects.isRepeatable(node) && sizing.isSmall(part.size()));
    return outgrown ? part.once() : part;
  }

  private Part over(Part input, Unary node) {
    return input.under(node.withInput(input.node()), estimator.size(node));
  }

  private Part inPlace(Unary node) {
    return over(place(node.input()), node);
  }

  @Override
  public Part scan(Scan node) {
    if (sizing.isSmall(node)) {
      return Part.of(node.placed(true, null), estimator.size(node), Spread.ANYWHERE);
    }
    List<Partitioning> clusterings = new ArrayList<>();
    estimator
        .statistics(node)
        .forEach(
            (symbol, statistics) -> {
              if (statistics.clustering() != null
                  && session.get(SessionProperties.GROUPED_EXECUTION)
                  && estimator.of(node).column(symbol).distinct()
                      >= MIN_GROUPS_PER_TASK * sizing.tasks()) {
                clusterings.add(Partitioning.clustered(node, symbol, statistics.clustering()));
              }
            });
    return new Part(node, estimator.size(node), Spread.SOURCE, clusterings);
  }

  @Override
  public Part values(Values node) {
    return Part.of(node, estimator.size(node), Spread.ANYWHERE);
  }

  @Override
  public Part remoteSource(RemoteSource node) {
    throw new IllegalArgumentException("The plan is already cut into stages");
  }

  @Override
  public Part filter(Filter node) {
    TopPerGroup top = TopPerGroup.of(node).orElse(null);
    if (top == null) {
      return inPlace(node);
    }
    Part thinned = top.thin(place(top.window().input()), estimator, sizing.tasks(), names);
    Part ranked = window(top.window(), thinned);
    return rechecked(top.window(), ranked)
        .under(node.withInput(ranked.node()), estimator.size(node));
  }

  @Override
  public Part project(Project node) {
    return inPlace(node);
  }

  @Override
  public Part unnest(Unnest node) {
    return inPlace(node);
  }

  @Override
  public Part output(Output node) {
    return inPlace(node);
  }

  @Override
  public Part join(Join node) {
    return joins.place(node, place(node.left()), place(node.right()));
  }

  @Override
  public Part aggregate(Aggregate node) {
    return aggregates.place(node, place(node.input()));
  }

  @Override
  public Part window(Window node) {
    return window(node, place(node.input()));
  }

  private Part window(Window node, Part input) {
    return over(aggregates.group(input, node, node.partitionBy()), node);
  }

  @Override
  public Part sort(Sort node) {
    Part input = place(node.input());
    boolean merges =
        !input.isOneTask()
            && !sizing.isSmall(input.size())
            && node.order().stream()
                .allMatch(key -> MERGEABLE.contains(key.symbol().type().kind()));
    return merges
        ? exchanges.merge(over(input, node), node.order())
        : over(exchanges.gather(input, Use.STREAM), node);
  }

  @Override
  public Part limit(Limit node) {
    long wanted = node.offset() + node.count();
    if (node.count() == Limit.ALL || wanted < 0) {
      return over(exchanges.gather(place(node.input()), Use.STREAM), node);
    }
    UnaryOperator<PlanNode> sorted =
        rows -> node.input() instanceof Sort sort ? sort.withInput(rows) : rows;
    Part input = place(node.input() instanceof Sort sort ? sort.input() : node.input());
    if (!input.isOneTask()) {
      double share = Math.min(1, (double) wanted * sizing.tasks() / input.size().rows());
      Estimate size = input.size().times(share);
      input =
          exchanges.gather(
              input.under(new Limit(sorted.apply(input.node()), 0, wanted), size), Use.STREAM);
    }
    return input.under(node.withInput(sorted.apply(input.node())), estimator.size(node));
  }

  @Override
  public Part union(Union node) {
    return unions.place(node, node.inputs().stream().map(this::place).toList());
  }

  @Override
  public Part shared(Shared node) {
    Estimate size = estimator.size(node);
    List<Symbol> columns = node.input().outputs();
    Stage stage = sharedStages.get(node.id());
    if (stage == null) {
      Part body = place(node.input()).select(columns);
      stage =
          exchanges.store(body, sizing.isSmall(size) ? List.of() : hashKeys.of(node), List.of());
      sharedStages.put(node.id(), stage);
    }
    List<Symbol> keys =
        stage.output().hashKeys().stream()
            .map(key -> node.outputs().get(columns.indexOf(key)))
            .toList();
    PlanNode source = exchanges.read(stage, node.outputs(), keys.isEmpty(), List.of());
    return keys.isEmpty()
        ? Part.of(source, size, Spread.ANYWHERE)
        : Exchanges.hashed(source, size, keys);
  }

  @Override
  public Part tableWrite(TableWrite node) {
    Part rows = place(node.input()).select(node.input().outputs());
    return over(
        rows.isOneTask() || isLargeCopy(rows, node) ? rows : exchanges.toWriters(rows), node);
  }

  /** With no filter or join the size is certain, so each task has enough for a file of its own. */
  private boolean isLargeCopy(Part rows, TableWrite write) {
    return !write.target().partitioned()
        && rows.size().bytes() >= sizing.tasks() * MIN_WRITTEN_BYTES
        && rows.node().find(PlanNode.class).stream()
            .allMatch(node -> node instanceof Scan || node instanceof Project);
  }
}
