package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lets one grouping remove the duplicates of several argument lists. Each row is repeated once for
 * each list, with that list's number and NULL in place of the other lists' columns.
 */
public final class DistinctLists {
  private final List<List<Expr>> lists;
  private final Symbol number;

  /** For each list, a column for each argument. */
  private final List<List<Symbol>> copies;

  /** The calls' arguments are all columns. */
  public DistinctLists(List<AggregateCall> distinct, Names names) {
    lists = distinct.stream().map(AggregateCall::arguments).distinct().toList();
    number = names.symbol("list", Type.INTEGER);
    copies =
        lists.stream()
            .map(list -> list.stream().map(argument -> names.like((Symbol) argument)).toList())
            .toList();
  }

  Symbol number() {
    return number;
  }

  public int count() {
    return lists.size();
  }

  public PlanNode repeat(PlanNode rows) {
    PlanNode numbers =
        new Values(
            List.of(number),
            IntStream.range(0, count()).mapToObj(list -> List.<Expr>of(literal(list))).toList());
    Map<Symbol, Expr> masked = new LinkedHashMap<>();
    for (int list = 0; list < count(); list++) {
      Expr own = isList(list);
      Plans.pair(copies.get(list), lists.get(list))
          .forEach(
              (copy, value) ->
                  masked.put(
                      copy,
                      new Call(
                          Operators.CASE,
                          List.of(own, value, new Literal(value.type(), null)),
                          value.type())));
    }
    return Plans.extend(new Join(JoinKind.INNER, rows, numbers, List.of(), Literal.TRUE), masked);
  }

  /** What to group the repeated rows by, after the aggregate's own keys. */
  public List<Symbol> keys() {
    return Stream.concat(Stream.of(number), copies.stream().flatMap(List::stream)).toList();
  }

  /** A distinct call as a plain one over the grouped rows. */
  public AggregateCall overGroups(AggregateCall distinct) {
    int list = lists.indexOf(distinct.arguments());
    return new AggregateCall(
        distinct.output(),
        distinct.function(),
        List.copyOf(copies.get(list)),
        false,
        isList(list),
        List.of());
  }

  /** Any other call, made to see each repeated row once. */
  public AggregateCall overRepeats(AggregateCall call) {
    Expr filter = call.filter();
    return new AggregateCall(
        call.output(),
        call.function(),
        call.arguments(),
        false,
        filter == null ? isList(0) : Exprs.and(List.of(isList(0), filter)),
        call.order());
  }

  Expr isList(int list) {
    return Exprs.predicate(Operators.EQUAL, number, literal(list));
  }

  private static Literal literal(int list) {
    return new Literal(Type.INTEGER, Integer.toString(list));
  }
}
