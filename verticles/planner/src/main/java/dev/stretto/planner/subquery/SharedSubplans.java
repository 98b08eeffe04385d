package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Shared;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts a shared subplan that turned out to have one use back in line. */
public final class SharedSubplans {
  /** Later passes walk each use, so chains of reuse must not multiply without bound. */
  private static final long MOST_NODES = 200_000;

  private final Map<Integer, Integer> uses = new HashMap<>();
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, PlanNode> rewritten = new HashMap<>();

  private SharedSubplans() {}

  public static PlanNode inlineSingleUses(PlanNode plan) {
    SharedSubplans subplans = new SharedSubplans();
    subplans.count(plan);
    return subplans.uses.isEmpty() ? plan : subplans.inline(plan);
  }

  private long count(PlanNode node) {
    if (node instanceof Shared shared) {
      if (uses.merge(shared.id(), 1, Integer::sum) == 1) {
        sizes.put(shared.id(), count(shared.input()));
      }
      return Objects.requireNonNull(sizes.get(shared.id()));
    }
    long size = 1;
    for (PlanNode input : node.inputs()) {
      size += count(input);
    }
    if (size > MOST_NODES) {
      throw new StrettoException(
          ErrorCode.QUERY_TEXT_TOO_LARGE,
          "Query is too large: with its WITH queries and views written out, it has more than "
              + MOST_NODES
              + " operators");
    }
    return size;
  }

  private PlanNode inline(PlanNode node) {
    if (!(node instanceof Shared shared)) {
      return node.mapInputs(this::inline);
    }
    PlanNode input = rewritten.get(shared.id());
    if (input == null) {
      input = inline(shared.input());
      rewritten.put(shared.id(), input);
    }
    return uses.getOrDefault(shared.id(), 0) == 1
        ? new Project(input, shared.outputs(), List.copyOf(input.outputs()))
        : shared.withInput(input);
  }
}
