package dev.stretto.model.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.table.Domain;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.table.WriteHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relational operator. Columns are symbols, so inputs can be reordered without renumbering. Each
 * symbol is defined once; a node that passes a column on keeps its symbol.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface PlanNode {
  List<Symbol> outputs();

  List<PlanNode> inputs();

  PlanNode withInputs(List<PlanNode> inputs);

  <R> R accept(Visitor<R> visitor);

  default PlanNode mapInputs(UnaryOperator<PlanNode> rule) {
    return withInputs(inputs().stream().map(rule).toList());
  }

  /**
   * This node and all beneath it that are of the kind, in pre-order. The subplan that several uses
   * share is searched once.
   */
  default <T extends PlanNode> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    collect(this, kind, found, new HashSet<>());
    return found;
  }

  private static <T> void collect(
      PlanNode node, Class<T> kind, List<T> found, Set<Integer> entered) {
    if (kind.isInstance(node)) {
      found.add(kind.cast(node));
    }
    if (!(node instanceof Shared shared) || entered.add(shared.id())) {
      node.inputs().forEach(input -> collect(input, kind, found, entered));
    }
  }

  /** The remote sources beneath this node that a hash table is built from. */
  default Set<SourceId> buildSources() {
    return find(Join.class).stream()
        .flatMap(join -> join.right().find(RemoteSource.class).stream())
        .map(RemoteSource::id)
        .collect(Collectors.toSet());
  }

  private static List<Symbol> concat(List<Symbol> first, List<Symbol> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  interface Visitor<R> {
    R scan(Scan node);

    R values(Values node);

    R remoteSource(RemoteSource node);

    R filter(Filter node);

    R project(Project node);

    R join(Join node);

    R aggregate(Aggregate node);

    R window(Window node);

    R sort(Sort node);

    R limit(Limit node);

    R union(Union node);

    R unnest(Unnest node);

    R shared(Shared node);

    R tableWrite(TableWrite node);

    R output(Output node);
  }

  sealed interface Leaf extends PlanNode {
    @Override
    default List<PlanNode> inputs() {
      return List.of();
    }

    @Override
    default PlanNode withInputs(List<PlanNode> inputs) {
      return this;
    }
  }

  sealed interface Unary extends PlanNode {
    PlanNode input();

    PlanNode withInput(PlanNode input);

    @Override
    default List<Symbol> outputs() {
      return input().outputs();
    }

    @Override
    default List<PlanNode> inputs() {
      return List.of(input());
    }

    @Override
    default PlanNode withInputs(List<PlanNode> inputs) {
      return withInput(inputs.get(0));
    }
  }

  /**
   * Reads a table.
   *
   * @param columns the table's column behind each output
   * @param constraint by table column: lets the connector skip splits, and filters no rows itself
   * @param replicated whether every task reads the whole table, and not its share of the splits
   * @param groupedBy in a grouped stage, the clustered table column that lines the scans up
   */
  record Scan(
      SourceId id,
      TableHandle table,
      List<Symbol> outputs,
      List<String> columns,
      Map<String, Domain> constraint,
      boolean replicated,
      @Nullable String groupedBy)
      implements Leaf {
    public Scan withConstraint(Map<String, Domain> narrower) {
      return new Scan(id, table, outputs, columns, narrower, replicated, groupedBy);
    }

    public Scan placed(boolean everyTaskReadsAll, @Nullable String groupingColumn) {
      return new Scan(id, table, outputs, columns, constraint, everyTaskReadsAll, groupingColumn);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.scan(this);
    }
  }

  /** Rows of expressions that read no column. There may be no rows, or no columns. */
  record Values(List<Symbol> outputs, List<List<Expr>> rows) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.values(this);
    }
  }

  /**
   * Reads another stage's output, whose columns it takes by position.
   *
   * @param replicated whether every task reads all of it, and not its own partition
   * @param order if not empty, each producer's rows are sorted so, and the stream merges them in
   *     order
   */
  record RemoteSource(
      SourceId id, StageId stage, List<Symbol> outputs, boolean replicated, List<SortKey> order)
      implements Leaf {
    public RemoteSource everywhere() {
      return new RemoteSource(id, stage, outputs, true, order);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.remoteSource(this);
    }
  }

  record Filter(PlanNode input, Expr predicate) implements Unary {
    @Override
    public PlanNode withInput(PlanNode input) {
      return new Filter(input, predicate);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.filter(this);
    }
  }

  /** Computes each output from the expression at its position, and keeps its input's order. */
  record Project(PlanNode input, List<Symbol> outputs, List<Expr> expressions) implements Unary {
    @Override
    public PlanNode withInput(PlanNode input) {
      return new Project(input, outputs, expressions);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.project(this);
    }
  }

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Left rows with a match. */
    SEMI,
    /** Left rows with no match, as NOT EXISTS has it. */
    ANTI,
    /** Right rows with a match. */
    RIGHT_SEMI,
    /** Right rows with no match. */
    RIGHT_ANTI;

    /** The kind that gives the same rows when the inputs change places. */
    public JoinKind flipped() {
      return switch (this) {
        case INNER, FULL -> this;
        case LEFT -> RIGHT;
        case RIGHT -> LEFT;
        case SEMI -> RIGHT_SEMI;
        case RIGHT_SEMI -> SEMI;
        case ANTI -> RIGHT_ANTI;
        case RIGHT_ANTI -> ANTI;
      };
    }

    public boolean emitsUnmatchedLeft() {
      return this == LEFT || this == FULL || this == ANTI;
    }

    public boolean emitsUnmatchedRight() {
      return flipped().emitsUnmatchedLeft();
    }

    /** Whether tasks may each join a share of the left input to all of the right one. */
    public boolean canReplicateRight() {
      return this == INNER || this == LEFT || this == SEMI || this == ANTI;
    }
  }

  /**
   * An equality of two symbols of one type. If null-safe, NULL matches NULL.
   *
   * @param screens a hint that this key alone should first drop the probe rows that it can
   */
  record JoinKey(Symbol left, Symbol right, boolean nullSafe, boolean screens) {
    public JoinKey(Symbol left, Symbol right, boolean nullSafe) {
      this(left, right, nullSafe, false);
    }

    public JoinKey screening() {
      return new JoinKey(left, right, nullSafe, true);
    }
  }

  /**
   * The right input builds the hash table and the left one probes it.
   *
   * @param residual the rest of the condition; TRUE if there is none
   */
  record Join(JoinKind kind, PlanNode left, PlanNode right, List<JoinKey> keys, Expr residual)
      implements PlanNode {
    @Override
    public List<Symbol> outputs() {
      return switch (kind) {
        case SEMI, ANTI -> left.outputs();
        case RIGHT_SEMI, RIGHT_ANTI -> right.outputs();
        default -> concat(left.outputs(), right.outputs());
      };
    }

    @Override
    public List<PlanNode> inputs() {
      return List.of(left, right);
    }

    @Override
    public PlanNode withInputs(List<PlanNode> inputs) {
      return new Join(kind, inputs.get(0), inputs.get(1), keys, residual);
    }

    /** The same join with its inputs exchanged, which also reorders its outputs. */
    public Join flipped() {
      List<JoinKey> mirrored =
          keys.stream().map(key -> new JoinKey(key.right(), key.left(), key.nullSafe())).toList();
      return new Join(kind.flipped(), right, left, mirrored, residual);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.join(this);
    }
  }

  /**
   * With no keys it gives one row, even from no input. Partial and final steps are both plain
   * aggregates.
   *
   * @param partial whether a later step merges the groups, so that a task may see any share of rows
   */
  record Aggregate(PlanNode input, List<Symbol> keys, List<AggregateCall> calls, boolean partial)
      implements Unary {
    public Aggregate(PlanNode input, List<Symbol> keys, List<AggregateCall> calls) {
      this(input, keys, calls, false);
    }

    @Override
    public List<Symbol> outputs() {
      return concat(keys, calls.stream().map(AggregateCall::output).toList());
    }

    @Override
    public PlanNode withInput(PlanNode input) {
      return new Aggregate(input, keys, calls, partial);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.aggregate(this);
    }
  }

  record Window(
      PlanNode input, List<Symbol> partitionBy, List<SortKey> order, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<Symbol> outputs() {
      return concat(input.outputs(), calls.stream().map(WindowCall::output).toList());
    }

    @Override
    public PlanNode withInput(PlanNode input) {
      return new Window(input, partitionBy, order, calls);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.window(this);
    }
  }

  record Sort(PlanNode input, List<SortKey> order) implements Unary {
    @Override
    public PlanNode withInput(PlanNode input) {
      return new Sort(input, order);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sort(this);
    }
  }

  /** Directly over a sort, this is a top-N. A count of {@link #ALL} only skips rows. */
  record Limit(PlanNode input, long offset, long count) implements Unary {
    public static final long ALL = Long.MAX_VALUE;

    @Override
    public PlanNode withInput(PlanNode input) {
      return new Limit(input, offset, count);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.limit(this);
    }
  }

  /** UNION ALL, by position. Other set operations are aggregates over it. */
  record Union(List<PlanNode> inputs, List<Symbol> outputs) implements PlanNode {
    @Override
    public PlanNode withInputs(List<PlanNode> inputs) {
      return new Union(inputs, outputs);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.union(this);
    }
  }

  /**
   * Repeats each input row once per element of its longest array, padding shorter ones with NULL.
   *
   * @param elements one for each array
   * @param outer whether a row with no elements is kept, once, with NULLs
   */
  record Unnest(
      PlanNode input,
      List<Expr> arrays,
      List<Symbol> elements,
      @Nullable Symbol ordinality,
      boolean outer)
      implements Unary {
    @Override
    public List<Symbol> outputs() {
      return concat(
          concat(input.outputs(), elements), ordinality == null ? List.of() : List.of(ordinality));
    }

    @Override
    public PlanNode withInput(PlanNode input) {
      return new Unnest(input, arrays, elements, ordinality, outer);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.unnest(this);
    }
  }

  /**
   * One use of a subplan that is computed once. Uses with the same id have equal inputs, and each
   * renames that input's columns, by position, to outputs of its own.
   */
  record Shared(int id, PlanNode input, List<Symbol> outputs) implements Unary {
    @Override
    public PlanNode withInput(PlanNode input) {
      return new Shared(id, input, outputs);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.shared(this);
    }
  }

  /**
   * Stages its input, whose columns are the target's by position. Only ever a fragment's root. It
   * outputs no rows: the task's last update reports what was written.
   */
  record TableWrite(PlanNode input, WriteHandle target) implements Unary {
    @Override
    public List<Symbol> outputs() {
      return List.of();
    }

    @Override
    public PlanNode withInput(PlanNode input) {
      return new TableWrite(input, target);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.tableWrite(this);
    }
  }

  /**
   * The root of a query, which keeps its input's order and may repeat a symbol. It gives values in
   * the client's form: zoned times and timestamps, intervals, json, uuid and char become Presto's
   * text, at any depth, and the rest keep their natural Arrow types.
   */
  record Output(PlanNode input, List<Symbol> outputs, List<String> names) implements Unary {
    @Override
    public PlanNode withInput(PlanNode input) {
      return new Output(input, outputs, names);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.output(this);
    }
  }
}
