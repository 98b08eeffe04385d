package dev.stretto.planner.analysis;

import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a query can name it.
 *
 * @param relation the parts of the name that may qualify it, in lower case
 * @param origin the table that it comes from unchanged
 */
public record Field(
    @Nullable String name,
    List<String> relation,
    Symbol symbol,
    @Nullable TableHandle origin,
    boolean aliased) {
  public static Field of(@Nullable String name, Symbol symbol) {
    return new Field(name, List.of(), symbol, null, false);
  }

  static Field unnamed(Symbol symbol) {
    return of(null, symbol);
  }

  Field with(Symbol other) {
    return new Field(name, relation, other, origin, aliased);
  }

  Field in(List<String> otherRelation) {
    return new Field(name, otherRelation, symbol, origin, aliased);
  }

  Field as(String alias) {
    return new Field(alias, relation, symbol, origin, true);
  }

  boolean isIn(List<String> qualifier) {
    int start = relation.size() - qualifier.size();
    return start >= 0 && relation.subList(start, relation.size()).equals(qualifier);
  }

  public Type type() {
    return symbol.type();
  }
}
