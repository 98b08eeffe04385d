package dev.stretto.planner.distribution;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A promise that rows with equal keys are in the same task.
 *
 * @param scheme how keys map to tasks: by an exchange's hash, or by a connector's clustering
 * @param keys for each key, the columns that hold its value; none once they are all projected away
 * @param clusteredColumns the table column of each scan that must be read in groups to keep the
 *     promise
 */
record Partitioning(String scheme, List<Set<Symbol>> keys, Map<SourceId, String> clusteredColumns) {
  private static final String HASH = "";

  static Partitioning hashed(List<Symbol> keys) {
    return new Partitioning(HASH, keys.stream().map(Set::of).toList(), Map.of());
  }

  static Partitioning clustered(Scan scan, Symbol key, String clustering) {
    String column = scan.columns().get(scan.outputs().indexOf(key));
    return new Partitioning(
        scan.table().catalog() + "." + clustering, List.of(Set.of(key)), Map.of(scan.id(), column));
  }

  boolean isHashed() {
    return scheme.equals(HASH);
  }

  /** Whether rows that agree on all these columns are in one task. */
  boolean groups(Collection<Symbol> columns) {
    return keys.stream().noneMatch(key -> Collections.disjoint(key, columns));
  }

  /** The join key that holds each of this partitioning's keys on the left side, if all have one. */
  Optional<List<JoinKey>> leftKeysAmong(List<JoinKey> joinKeys) {
    List<JoinKey> found =
        keys.stream()
            .flatMap(key -> joinKeys.stream().filter(pair -> key.contains(pair.left())).limit(1))
            .toList();
    return found.size() == keys.size() ? Optional.of(found) : Optional.empty();
  }

  /** Whether matching rows of a join's two sides are in the same task. */
  boolean linesUpWith(Partitioning right, List<JoinKey> joinKeys) {
    return scheme.equals(right.scheme)
        && keys.size() == right.keys.size()
        && IntStream.range(0, keys.size())
            .allMatch(
                i ->
                    joinKeys.stream()
                        .anyMatch(
                            pair ->
                                keys.get(i).contains(pair.left())
                                    && right.keys.get(i).contains(pair.right())));
  }

  /** The partitioning of both sides of a join that line up. */
  Partitioning merge(Partitioning other) {
    Map<SourceId, String> columns = new HashMap<>(clusteredColumns);
    columns.putAll(other.clusteredColumns);
    return new Partitioning(
        scheme,
        IntStream.range(0, keys.size())
            .mapToObj(i -> union(keys.get(i), other.keys.get(i)))
            .toList(),
        columns);
  }

  /** The partitioning of the node's output, given that of its input. */
  Partitioning after(PlanNode node) {
    return new Partitioning(
        scheme, keys.stream().map(key -> holders(key, node)).toList(), clusteredColumns);
  }

  private static Set<Symbol> holders(Set<Symbol> key, PlanNode node) {
    Set<Symbol> holders = new HashSet<>(key);
    if (node instanceof Project project) {
      holders.clear();
      Plans.definitions(project)
          .forEach(
              (output, value) -> {
                if (value instanceof Symbol source && key.contains(source)) {
                  holders.add(output);
                }
              });
    } else if (node instanceof Join join) {
      join.keys().stream()
          .filter(pair -> join.kind() == JoinKind.INNER && key.contains(pair.left()))
          .forEach(pair -> holders.add(pair.right()));
      // Padding puts NULLs in every task.
      if (join.kind().emitsUnmatchedLeft()) {
        join.right().outputs().forEach(holders::remove);
      }
      if (join.kind().emitsUnmatchedRight()) {
        join.left().outputs().forEach(holders::remove);
      }
    }
    holders.retainAll(node.outputs());
    return holders;
  }

  private static Set<Symbol> union(Set<Symbol> first, Set<Symbol> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
  }
}
