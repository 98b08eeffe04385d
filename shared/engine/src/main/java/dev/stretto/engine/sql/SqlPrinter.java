package dev.stretto.engine.sql;

import dev.stretto.engine.function.Environment;
import dev.stretto.engine.function.ExprPrinter;
import dev.stretto.engine.function.core.Comparisons;
import dev.stretto.engine.function.core.NestedComparisons;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prints a fragment as one DuckDB SELECT. */
public final class SqlPrinter implements PlanNode.Visitor<Select> {
  private static final Logger LOG = LoggerFactory.getLogger(SqlPrinter.class);

  /** DuckDB's hash tables use a hash's lowest and highest bits, so buckets take the middle ones. */
  private static final int BUCKET_SHIFT = 28;

  /** DuckDB refuses a larger limit or offset, and no query has this many rows. */
  private static final long MAX_ROWS = 1L << 60;

  private final Statement statement;
  private final ExprPrinter expressions;
  private final Map<SourceId, String> sources;
  private final Map<Integer, String> sharedTables = new HashMap<>();

  private SqlPrinter(Map<SourceId, String> sources, Environment environment) {
    this.statement = new Statement(environment);
    this.expressions = statement.expressions();
    this.sources = sources;
  }

  /**
   * The SELECT gives the fragment's outputs, or for a TableWrite its input's; if there are none,
   * one BOOLEAN column. With hash keys, the INTEGER bucket comes last.
   *
   * @param sources for each Scan and RemoteSource, a SELECT of its columns by position
   */
  public static String print(
      PlanNode fragment,
      Map<SourceId, String> sources,
      OutputLayout layout,
      Environment environment) {
    SqlPrinter printer = new SqlPrinter(sources, environment);
    String sql = printer.statement.sql(printer.withBucket(fragment.accept(printer), layout));
    LOG.debug("Printed {}", sql);
    return ExprPrinter.requireBindable(sql);
  }

  private Select withBucket(Select select, OutputLayout layout) {
    if (layout.hashKeys().isEmpty()) {
      return select;
    }
    String keys =
        layout.hashKeys().stream()
            .map(NestedComparisons::canonical)
            .map(expressions::print)
            .collect(Collectors.joining(", "));
    String bucket =
        "CAST((hash(%s) >> %d) %% %d AS INTEGER)".formatted(keys, BUCKET_SHIFT, layout.buckets());
    return statement.extend(select, Map.of(statement.newSymbol(Type.INTEGER), bucket));
  }

  @Override
  public Select scan(PlanNode.Scan node) {
    return source(node.id(), node.outputs());
  }

  @Override
  public Select remoteSource(PlanNode.RemoteSource node) {
    return source(node.id(), node.outputs());
  }

  private Select source(SourceId id, List<Symbol> outputs) {
    return statement.read("(" + Objects.requireNonNull(sources.get(id)) + ")", outputs);
  }

  @Override
  public Select values(PlanNode.Values node) {
    if (node.outputs().isEmpty()) {
      return statement
          .read("range(" + node.rows().size() + ")", List.of(statement.newSymbol(Type.BIGINT)))
          .keepOnly(List.of());
    }
    if (node.rows().isEmpty()) {
      List<Expr> nulls =
          node.outputs().stream().<Expr>map(column -> new Literal(column.type(), null)).toList();
      return values(new PlanNode.Values(node.outputs(), List.of(nulls))).where("false");
    }
    String rows =
        node.rows().stream()
            .map(
                row ->
                    row.stream()
                        .map(expressions::print)
                        .collect(Collectors.joining(", ", "(", ")")))
            .collect(Collectors.joining(", ", "(VALUES ", ")"));
    return statement.read(rows, node.outputs());
  }

  @Override
  public Select filter(PlanNode.Filter node) {
    List<Expr> conjuncts =
        node.input() instanceof PlanNode.Scan
            ? Comparisons.scanConjuncts(node.predicate())
            : Comparisons.conjuncts(node.predicate());
    return statement
        .open(node.input().accept(this))
        .where(expressions.condition(Exprs.and(conjuncts)));
  }

  @Override
  public Select project(PlanNode.Project node) {
    return project(node.input().accept(this), node.outputs(), node.expressions());
  }

  private Select project(Select input, List<Symbol> outputs, List<? extends Expr> values) {
    Map<Symbol, String> computed = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (!outputs.get(i).equals(values.get(i))) {
        computed.put(outputs.get(i), expressions.print(values.get(i)));
      }
    }
    return computed.isEmpty() && input.canKeepOnly(outputs)
        ? input.keepOnly(outputs)
        : statement.open(input).compute(outputs, computed);
  }

  @Override
  public Select join(PlanNode.Join node) {
    return new JoinPrinter(statement, node)
        .print(node.left().accept(this), node.right().accept(this));
  }

  @Override
  public Select aggregate(PlanNode.Aggregate node) {
    if (node.outputs().isEmpty()) {
      return values(new PlanNode.Values(List.of(), List.of(List.of())));
    }
    return new AggregatePrinter(statement).print(node, input -> input.accept(this));
  }

  @Override
  public Select window(PlanNode.Window node) {
    return new WindowPrinter(statement, node).print(node.input().accept(this));
  }

  @Override
  public Select sort(PlanNode.Sort node) {
    Select input = node.input().accept(this);
    return (input.canSort() ? input : statement.nest(input))
        .orderBy(
            node.order(), key -> statement.expressions().print(NestedComparisons.sortable(key)));
  }

  @Override
  public Select limit(PlanNode.Limit node) {
    Select input = node.input().accept(this);
    if (node.count() == 0) {
      return statement.open(input).where("false");
    }
    String count = node.count() > MAX_ROWS ? "" : " LIMIT " + node.count();
    String offset = node.offset() == 0 ? "" : " OFFSET " + Math.min(node.offset(), MAX_ROWS);
    return (input.canLimit() ? input : statement.nest(input)).limit(count + offset);
  }

  @Override
  public Select union(PlanNode.Union node) {
    List<String> branches =
        node.inputs().stream().map(input -> "(" + input.accept(this).sql() + ")").toList();
    return statement.read("(" + String.join(" UNION ALL ", branches) + ")", node.outputs());
  }

  /** DuckDB zips the lists that one SELECT unnests, padding the shorter ones with NULL. */
  @Override
  public Select unnest(PlanNode.Unnest node) {
    Map<Symbol, String> evaluated = new LinkedHashMap<>();
    List<String> lists = new ArrayList<>();
    for (Expr array : node.arrays()) {
      Symbol column = array instanceof Symbol given ? given : statement.newSymbol(array.type());
      if (!column.equals(array)) {
        evaluated.put(column, expressions.print(array));
      }
      lists.add(Select.name(column));
    }
    Map<Symbol, String> unnested = new HashMap<>();
    for (int i = 0; i < lists.size(); i++) {
      String template =
          node.outer() ? "unnest(CASE WHEN len(%1$s) > 0 THEN %1$s ELSE [NULL] END)" : "unnest(%s)";
      unnested.put(node.elements().get(i), template.formatted(lists.get(i)));
    }
    if (node.ordinality() != null) {
      String lengths =
          lists.stream().map(list -> "len(" + list + ")").collect(Collectors.joining(", "));
      unnested.put(node.ordinality(), "unnest(generate_series(1, greatest(" + lengths + ")))");
    }
    Select input = statement.extend(node.input().accept(this), evaluated);
    return statement.nest(statement.open(input).compute(node.outputs(), unnested));
  }

  @Override
  public Select shared(PlanNode.Shared node) {
    String table = sharedTables.get(node.id());
    if (table == null) {
      table = statement.materialize(node.input().accept(this));
      sharedTables.put(node.id(), table);
    }
    return statement.read(table, node.outputs());
  }

  @Override
  public Select tableWrite(PlanNode.TableWrite node) {
    return node.input().accept(this);
  }

  @Override
  public Select output(PlanNode.Output node) {
    List<Symbol> columns = new ArrayList<>();
    Set<Symbol> seen = new HashSet<>();
    for (Symbol output : node.outputs()) {
      columns.add(seen.add(output) ? output : statement.newSymbol(output.type()));
    }
    return project(node.input().accept(this), columns, List.copyOf(node.outputs()));
  }
}
