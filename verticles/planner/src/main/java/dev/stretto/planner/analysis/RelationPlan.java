package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.AliasedRelation;
import com.facebook.presto.sql.tree.Identifier;
import com.facebook.presto.sql.tree.Node;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A plan and its columns as users see them. The plan may have more, and two may share a symbol. */
public record RelationPlan(PlanNode plan, List<Field> fields) {
  public List<Symbol> symbols() {
    return fields.stream().map(Field::symbol).toList();
  }

  public List<Type> types() {
    return fields.stream().map(Field::type).toList();
  }

  /** As a client sees them: those with no name are numbered. */
  public List<Column> columns() {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                new Column(
                    Objects.requireNonNullElse(fields.get(i).name(), "_col" + i),
                    fields.get(i).type()))
        .toList();
  }

  /** A plan with exactly these columns, in order, coerced to the types. */
  public PlanNode exactly(List<Type> types, Names names) {
    Set<Symbol> seen = new HashSet<>();
    List<Symbol> outputs = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Symbol symbol = fields.get(i).symbol();
      Type type = types.get(i);
      boolean passes = symbol.type().equals(type) && seen.add(symbol);
      outputs.add(passes ? symbol : names.like(new Symbol(symbol.name(), type)));
      values.add(Typing.coerce(symbol, type));
    }
    return outputs.equals(plan.outputs()) ? plan : new Project(plan, outputs, values);
  }

  /** With a symbol for each column, so that grouping by one does not group by its twin. */
  RelationPlan separated(Names names) {
    return Set.copyOf(symbols()).size() == fields.size() ? this : over(exactly(types(), names));
  }

  /** These columns' names on the other plan's outputs, by position. */
  RelationPlan over(PlanNode other) {
    List<Symbol> outputs = other.outputs();
    return new RelationPlan(
        other,
        IntStream.range(0, fields.size())
            .mapToObj(i -> fields.get(i).with(outputs.get(i)))
            .toList());
  }

  RelationPlan in(List<String> relation) {
    return new RelationPlan(plan, fields.stream().map(field -> field.in(relation)).toList());
  }

  public RelationPlan named(List<Identifier> aliases, Node where) {
    if (aliases.size() != fields.size()) {
      throw Errors.invalid(
          where,
          "Column alias list has "
              + aliases.size()
              + " entries but the relation has "
              + fields.size()
              + " columns");
    }
    return new RelationPlan(
        plan,
        IntStream.range(0, fields.size())
            .mapToObj(i -> fields.get(i).as(aliases.get(i).getValue()))
            .toList());
  }

  RelationPlan as(AliasedRelation alias) {
    RelationPlan plain = in(List.of(alias.getAlias().getValueLowerCase()));
    return alias.getColumnNames() == null ? plain : plain.named(alias.getColumnNames(), alias);
  }
}
