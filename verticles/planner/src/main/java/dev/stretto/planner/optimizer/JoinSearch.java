package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Estimate;
import dev.stretto.planner.optimizer.JoinGraph.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cheap join tree, bushy ones included. It joins greedily until few enough parts remain to
 * try every tree of them.
 */
final class JoinSearch {
  private static final int EXHAUSTIVE_PARTS = 10;

  /** One relation, or a join of two trees. An attachment stands on the right. */
  record Tree(
      long relations, Estimate size, double cost, @Nullable Tree left, @Nullable Tree right) {}

  private final JoinGraph graph;
  private final Map<Long, Estimate> sizes = new HashMap<>();

  private JoinSearch(JoinGraph graph) {
    this.graph = graph;
  }

  static Tree best(JoinGraph graph) {
    JoinSearch search = new JoinSearch(graph);
    List<Tree> parts = new ArrayList<>();
    for (int i = 0; i < graph.size(); i++) {
      parts.add(new Tree(1L << i, search.size(1L << i), 0, null, null));
    }
    while (parts.size() > EXHAUSTIVE_PARTS) {
      Tree joined =
          Objects.requireNonNullElseGet(
              search.mostReducing(parts, false),
              () -> Objects.requireNonNull(search.mostReducing(parts, true)));
      parts.removeIf(part -> (part.relations() & joined.relations()) != 0);
      parts.add(joined);
    }
    Tree connected = search.exhaust(parts, false);
    return connected != null ? connected : Objects.requireNonNull(search.exhaust(parts, true));
  }

  private Estimate size(long set) {
    return sizes.computeIfAbsent(
        set,
        key -> {
          double rows = graph.rows(set);
          return new Estimate(rows, rows * graph.width(set));
        });
  }

  private @Nullable Tree mostReducing(List<Tree> parts, boolean crossJoins) {
    Tree best = null;
    double bestGrowth = Double.POSITIVE_INFINITY;
    for (Tree left : parts) {
      for (Tree right : parts) {
        Tree joined = left.relations() == right.relations() ? null : join(left, right, crossJoins);
        if (joined == null) {
          continue;
        }
        // Among joins that keep about as many rows, the logarithm prefers the cheap ones.
        double growth =
            joined.size().rows()
                / Math.max(left.size().rows(), right.size().rows())
                * Math.log(2 + joined.cost());
        if (growth < bestGrowth) {
          best = joined;
          bestGrowth = growth;
        }
      }
    }
    return best;
  }

  private @Nullable Tree exhaust(List<Tree> parts, boolean crossJoins) {
    @Nullable Tree[] best = new Tree[1 << parts.size()];
    for (int i = 0; i < parts.size(); i++) {
      best[1 << i] = parts.get(i);
    }
    for (int set = 3; set < best.length; set++) {
      for (int subset = (set - 1) & set; subset > 0; subset = (subset - 1) & set) {
        Tree left = best[subset];
        Tree right = best[set ^ subset];
        if (left == null
            || right == null
            || (subset < (set ^ subset) && !graph.isAttachment(right.relations()))) {
          continue;
        }
        Tree joined = join(left, right, crossJoins);
        Tree rival = best[set];
        if (joined != null && (rival == null || joined.cost() < rival.cost())) {
          best[set] = joined;
        }
      }
    }
    return best[best.length - 1];
  }

  private @Nullable Tree join(Tree left, Tree right, boolean crossJoins) {
    Link link = graph.link(left.relations(), right.relations());
    if (link == Link.FORBIDDEN || (link == Link.NONE && !crossJoins)) {
      return null;
    }
    long set = left.relations() | right.relations();
    Estimate size = size(set);
    boolean hasKeys = link == Link.KEYS;
    double work =
        Math.min(
            JoinCost.of(left.size(), right.size(), hasKeys),
            JoinCost.of(right.size(), left.size(), hasKeys));
    return new Tree(
        set, size, left.cost() + right.cost() + work + JoinCost.output(size), left, right);
  }
}
