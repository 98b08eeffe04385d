package dev.stretto.planner.statement;

import dev.stretto.model.message.Json;
import dev.stretto.model.plan.Estimate;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.plan.QueryPlan;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ways in which EXPLAIN can write a plan. */
enum PlanFormat {
  TEXT,
  JSON,
  GRAPHVIZ;

  /** A node under the field names of Presto's JSON plans. */
  record Operator(
      String id,
      String name,
      String details,
      List<Estimate> estimates,
      List<String> remoteSources,
      List<Operator> children) {}

  String of(PlanNode plan, Function<PlanNode, Estimate> estimates) {
    return switch (this) {
      case TEXT -> PlanText.of(plan, estimates);
      case JSON -> json(new Numbering(estimates).operator(plan));
      case GRAPHVIZ ->
          "digraph logical_plan {\n" + graph(new Numbering(estimates).operator(plan)) + "}\n";
    };
  }

  String of(QueryPlan plan) {
    if (this == TEXT) {
      return PlanText.of(plan);
    }
    Numbering numbering = new Numbering(node -> Estimate.UNKNOWN);
    Map<String, Operator> roots = new LinkedHashMap<>();
    plan.stages()
        .forEach(stage -> roots.put(stage.id().toString(), numbering.operator(stage.fragment())));
    if (this == JSON) {
      Map<String, Map<String, Operator>> stages = new LinkedHashMap<>();
      roots.forEach((stage, root) -> stages.put(stage, Map.of("plan", root)));
      return json(stages);
    }
    return plan.stages().stream()
        .map(
            stage ->
                "subgraph cluster_%s {\nlabel = %s;\n%s}\n"
                    .formatted(
                        stage.id(),
                        quoted(PlanText.heading(stage)),
                        nodes(Objects.requireNonNull(roots.get(stage.id().toString())))))
        .collect(
            Collectors.joining(
                "",
                "digraph distributed_plan {\n",
                roots.values().stream()
                        .map(root -> edges(root, roots))
                        .collect(Collectors.joining())
                    + "}\n"));
  }

  private static String json(Object plan) {
    return Json.MAPPER.valueToTree(plan).toPrettyString();
  }

  private static String graph(Operator root) {
    return nodes(root) + edges(root, Map.of());
  }

  private static String nodes(Operator operator) {
    return "n%s [shape = box, label = %s];\n"
            .formatted(operator.id(), quoted(operator.name() + " " + operator.details()))
        + operator.children().stream().map(PlanFormat::nodes).collect(Collectors.joining());
  }

  private static String edges(Operator operator, Map<String, Operator> stages) {
    return Stream.concat(
                operator.children().stream(), operator.remoteSources().stream().map(stages::get))
            .map(input -> "n" + operator.id() + " -> n" + input.id() + ";\n")
            .collect(Collectors.joining())
        + operator.children().stream()
            .map(child -> edges(child, stages))
            .collect(Collectors.joining());
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** Numbers operators, and spells a shared subplan out only at its first use. */
  private static final class Numbering {
    private final Function<PlanNode, Estimate> estimates;
    private final Set<Integer> sharedShown = new HashSet<>();
    private int next;

    Numbering(Function<PlanNode, Estimate> estimates) {
      this.estimates = estimates;
    }

    Operator operator(PlanNode node) {
      String[] words = PlanText.line(node).split(" ", 2);
      boolean shown = node instanceof PlanNode.Shared shared && !sharedShown.add(shared.id());
      return new Operator(
          Integer.toString(next++),
          words[0],
          words.length > 1 ? words[1] : "",
          Stream.of(estimates.apply(node)).filter(Estimate::known).toList(),
          node instanceof PlanNode.RemoteSource remote
              ? List.of(remote.stage().toString())
              : List.of(),
          shown ? List.of() : node.inputs().stream().map(this::operator).toList());
    }
  }
}
