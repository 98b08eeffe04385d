package dev.stretto.engine.sql;

import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.SortKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A SELECT being put together. Operators add their clauses to one while SQL's order of evaluation
 * allows, because DuckDB's time to bind a statement grows with its nesting.
 */
final class Select {
  private final String from;
  private final List<String> conditions = new ArrayList<>();
  private List<Symbol> outputs;

  /** SQL for the outputs that are not columns of the FROM clause. */
  private Map<Symbol, String> computed = Map.of();

  /** Outputs that a clause names or that decide the number of rows. */
  private final Set<Symbol> pinned = new HashSet<>();

  private List<Symbol> grouping = List.of();
  private String order = "";
  private String limit = "";

  Select(String from, List<Symbol> outputs) {
    this.from = from;
    this.outputs = outputs;
  }

  static String name(Symbol symbol) {
    return SqlText.identifier(symbol.name());
  }

  static String names(List<Symbol> symbols) {
    return symbols.stream().map(Select::name).collect(Collectors.joining(", "));
  }

  static String sortKeys(List<SortKey> keys, Function<Symbol, String> sql) {
    return keys.stream()
        .map(
            key ->
                sql.apply(key.symbol())
                    + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : ""))
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  List<Symbol> outputs() {
    return outputs;
  }

  /** Whether a further expression can read the outputs, and see just the rows that are output. */
  boolean isOpen() {
    return computed.isEmpty() && grouping.isEmpty() && order.isEmpty() && limit.isEmpty();
  }

  /** The FROM clause, if that is all there is. */
  Optional<String> bareFrom() {
    return isOpen() && conditions.isEmpty() ? Optional.of(from) : Optional.empty();
  }

  boolean canSort() {
    return order.isEmpty() && limit.isEmpty();
  }

  boolean canLimit() {
    return limit.isEmpty();
  }

  boolean canKeepOnly(List<Symbol> kept) {
    return kept.containsAll(pinned);
  }

  Select keepOnly(List<Symbol> kept) {
    outputs = kept;
    return this;
  }

  Select where(String condition) {
    conditions.add(condition);
    return this;
  }

  Select compute(List<Symbol> newOutputs, Map<Symbol, String> sql) {
    outputs = newOutputs;
    computed = sql;
    return this;
  }

  Select pin(Collection<Symbol> symbols) {
    symbols.stream().filter(computed::containsKey).forEach(pinned::add);
    return this;
  }

  Select groupBy(List<Symbol> keys) {
    grouping = keys;
    pinned.addAll(keys);
    return this;
  }

  Select orderBy(List<SortKey> keys, Function<Symbol, String> sql) {
    order = keys.isEmpty() ? "" : sortKeys(keys, sql);
    return pin(keys.stream().map(SortKey::symbol).toList());
  }

  Select limit(String clause) {
    limit = clause;
    return this;
  }

  String sql() {
    String columns =
        outputs.isEmpty()
            ? "true"
            : outputs.stream()
                .map(
                    output ->
                        computed.containsKey(output)
                            ? computed.get(output) + " AS " + name(output)
                            : name(output))
                .collect(Collectors.joining(", "));
    String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    String groups =
        grouping.isEmpty()
            ? ""
            : grouping.stream()
                .map(key -> Integer.toString(outputs.indexOf(key) + 1))
                .collect(Collectors.joining(", ", " GROUP BY ", ""));
    return "SELECT " + columns + " FROM " + from + where + groups + order + limit;
  }
}
