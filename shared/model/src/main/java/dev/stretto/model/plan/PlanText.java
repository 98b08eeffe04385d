package dev.stretto.model.plan;

import dev.stretto.model.plan.Expr.Symbol;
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
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.session.Units;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of EXPLAIN: one line for each operator, with its inputs indented beneath it. */
public final class PlanText {
  private static final String INDENT = "  ";

  private PlanText() {}

  public static String of(QueryPlan plan) {
    return plan.stages().stream().map(PlanText::of).collect(Collectors.joining("\n"));
  }

  public static String of(Stage stage) {
    return heading(stage) + "\n" + of(stage.fragment()).indent(INDENT.length());
  }

  /** The line that stands above a stage's fragment. */
  public static String heading(Stage stage) {
    StringBuilder text =
        new StringBuilder("Stage " + stage.id() + " [" + stage.distribution() + "]");
    OutputLayout output = stage.output();
    if (!output.hashKeys().isEmpty()) {
      text.append(" hashed by (").append(ExprText.of(output.hashKeys())).append(")");
    }
    if (stage.materialized()) {
      text.append(" materialized");
    }
    return text + sizeText(stage.estimate());
  }

  /** One operator, without its inputs. */
  public static String line(PlanNode node) {
    return node.accept(new Line());
  }

  public static String of(PlanNode node) {
    return of(node, any -> Estimate.UNKNOWN);
  }

  public static String of(PlanNode node, Function<PlanNode, Estimate> estimates) {
    StringBuilder text = new StringBuilder();
    append(node, 0, estimates, new HashSet<>(), text);
    return text.toString();
  }

  private static void append(
      PlanNode node,
      int depth,
      Function<PlanNode, Estimate> estimates,
      Set<Integer> sharedShown,
      StringBuilder text) {
    text.append(INDENT.repeat(depth)).append(line(node));
    text.append(sizeText(estimates.apply(node))).append('\n');
    if (!(node instanceof Shared shared) || sharedShown.add(shared.id())) {
      node.inputs().forEach(input -> append(input, depth + 1, estimates, sharedShown, text));
    }
  }

  private static String sizeText(Estimate estimate) {
    if (!estimate.known()) {
      return "";
    }
    String bytes = Units.formatBytes(Math.round(estimate.bytes()));
    return " {about " + Math.round(estimate.rows()) + " rows, " + bytes + "}";
  }

  private static final class Line implements PlanNode.Visitor<String> {
    @Override
    public String scan(Scan node) {
      return "Scan "
          + node.table()
          + " ["
          + ExprText.of(node.outputs())
          + "]"
          + (node.replicated() ? " replicated" : "")
          + (node.groupedBy() == null ? "" : " grouped by " + node.groupedBy())
          + clause(" pruned by ", node.constraint().keySet().stream().sorted());
    }

    @Override
    public String values(Values node) {
      return "Values [" + ExprText.of(node.outputs()) + "] " + node.rows().size() + " rows";
    }

    @Override
    public String remoteSource(RemoteSource node) {
      return "RemoteSource stage "
          + node.stage()
          + " ["
          + ExprText.of(node.outputs())
          + "]"
          + (node.replicated() ? " replicated" : "")
          + order(" merged by ", node.order());
    }

    @Override
    public String filter(Filter node) {
      return "Filter " + ExprText.of(node.predicate());
    }

    @Override
    public String project(Project node) {
      return "Project"
          + clause(
              " ",
              IntStream.range(0, node.outputs().size())
                  .mapToObj(i -> assignment(node.outputs().get(i), node.expressions().get(i))));
    }

    @Override
    public String join(Join node) {
      Stream<String> keys =
          node.keys().stream()
              .map(
                  key ->
                      key.left().name()
                          + (key.nullSafe() ? " IS NOT DISTINCT FROM " : " = ")
                          + key.right().name()
                          + (key.screens() ? " first" : ""));
      Stream<String> rest = Exprs.conjuncts(node.residual()).stream().map(ExprText::of);
      return "Join " + node.kind() + clause(" on ", Stream.concat(keys, rest));
    }

    @Override
    public String aggregate(Aggregate node) {
      return "Aggregate"
          + (node.partial() ? " partial" : "")
          + clause(" by ", node.keys().stream().map(Symbol::name))
          + clause(": ", node.calls().stream().map(Line::aggregateCall));
    }

    @Override
    public String window(Window node) {
      return "Window"
          + clause(" partition by ", node.partitionBy().stream().map(Symbol::name))
          + order(" order by ", node.order())
          + clause(
              ": ",
              node.calls().stream()
                  .map(
                      call ->
                          call.output().name()
                              + " := "
                              + call.function()
                              + "("
                              + ExprText.of(call.arguments())
                              + ")"));
    }

    @Override
    public String sort(Sort node) {
      return "Sort" + order(" ", node.order());
    }

    @Override
    public String limit(Limit node) {
      return "Limit "
          + (node.count() == Limit.ALL ? "ALL" : Long.toString(node.count()))
          + (node.offset() == 0 ? "" : " offset " + node.offset());
    }

    @Override
    public String union(Union node) {
      return "Union [" + ExprText.of(node.outputs()) + "]";
    }

    @Override
    public String unnest(Unnest node) {
      return "Unnest "
          + ExprText.of(node.arrays())
          + " as "
          + ExprText.of(node.elements())
          + (node.outer() ? " outer" : "");
    }

    @Override
    public String shared(Shared node) {
      return "Shared " + node.id() + " [" + ExprText.of(node.outputs()) + "]";
    }

    @Override
    public String tableWrite(TableWrite node) {
      return "TableWrite " + node.target().table();
    }

    @Override
    public String output(Output node) {
      return "Output " + node.names();
    }

    private static String assignment(Symbol output, Expr value) {
      return output.equals(value) ? output.name() : output.name() + " := " + ExprText.of(value);
    }

    private static String aggregateCall(AggregateCall call) {
      Expr filter = call.filter();
      return call.output().name()
          + " := "
          + call.function().replace("$", "")
          + "("
          + (call.distinct() ? "DISTINCT " : "")
          + ExprText.of(call.arguments())
          + order(" ORDER BY ", call.order())
          + ")"
          + (filter == null ? "" : " FILTER (WHERE " + ExprText.of(filter) + ")");
    }

    private static String order(String lead, List<SortKey> keys) {
      return clause(
          lead,
          keys.stream()
              .map(
                  key ->
                      key.symbol().name()
                          + (key.descending() ? " DESC" : "")
                          + (key.nullsFirst() ? " NULLS FIRST" : "")));
    }

    private static String clause(String lead, Stream<String> items) {
      String joined = items.collect(Collectors.joining(", "));
      return joined.isEmpty() ? "" : lead + joined;
    }
  }
}
