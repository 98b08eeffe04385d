package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Node;
import dev.stretto.model.type.Type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns and WITH queries that names can refer to, innermost first. */
final class Scope {
  private final @Nullable Scope parent;
  private final Namespace namespace;
  private final Map<String, List<Field>> columns = new HashMap<>();
  private final Map<String, Supplier<RelationPlan>> queries = new HashMap<>();

  private Scope(@Nullable Scope parent, Namespace namespace) {
    this.parent = parent;
    this.namespace = namespace;
  }

  static Scope root(Namespace namespace) {
    return new Scope(null, namespace);
  }

  Scope with(List<Field> fields) {
    Scope scope = new Scope(this, namespace);
    for (Field field : fields) {
      String name = field.name();
      if (name != null) {
        scope
            .columns
            .computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new ArrayList<>(1))
            .add(field);
      }
    }
    return scope;
  }

  Namespace namespace() {
    return namespace;
  }

  /** False if this scope already has a query of that name. */
  boolean define(String name, Supplier<RelationPlan> use) {
    return queries.putIfAbsent(name, use) == null;
  }

  Optional<RelationPlan> useQuery(String name) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Supplier<RelationPlan> use = scope.queries.get(name);
      if (use != null) {
        return Optional.of(use.get());
      }
    }
    return Optional.empty();
  }

  /** Empty if no column has the name, or if a nearer one makes it the name of a row's field. */
  Optional<Field> column(List<String> name, Node where) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      List<Field> found = scope.matches(name);
      if (found.size() > 1) {
        throw Errors.invalid(where, "Column '" + String.join(".", name) + "' is ambiguous");
      }
      if (found.size() == 1 || scope.hasRowOnPath(name)) {
        return found.stream().findFirst();
      }
    }
    return Optional.empty();
  }

  private boolean hasRowOnPath(List<String> name) {
    return IntStream.range(1, name.size())
        .anyMatch(
            end ->
                matches(name.subList(0, end)).stream()
                    .anyMatch(field -> field.type().is(Kind.ROW)));
  }

  private List<Field> matches(List<String> name) {
    List<Field> named = columns.getOrDefault(name.get(name.size() - 1), List.of());
    List<String> qualifier = name.subList(0, name.size() - 1);
    return qualifier.isEmpty()
        ? named
        : named.stream().filter(field -> field.isIn(qualifier)).toList();
  }
}
