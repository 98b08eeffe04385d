package dev.stretto.worker;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Values;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Fragments whose one column is {@link #N}, unless they say otherwise. */
final class Fragments {
  static final Symbol N = new Symbol("n", Type.BIGINT);
  static final SourceId SOURCE = new SourceId(0);

  private Fragments() {}

  static Literal literal(long value) {
    return new Literal(Type.BIGINT, Long.toString(value));
  }

  static Call call(String operator, Expr left, Expr right) {
    return new Call(operator, List.of(left, right), Type.BIGINT);
  }

  /** The numbers of up to that many digits, from zero. */
  static PlanNode numbers(int digits) {
    PlanNode low = new Values(List.of(), List.of(List.of()));
    PlanNode high = low;
    Expr number = literal(0);
    for (int place = 0; place < digits; place++) {
      Symbol digit = new Symbol("d" + place, Type.BIGINT);
      PlanNode ten =
          new Values(
              List.of(digit),
              IntStream.range(0, 10).mapToObj(i -> List.<Expr>of(literal(i))).toList());
      // The first digits build a table, which fills DuckDB's vectors. The others stream past it.
      low = place < 3 ? cross(low, ten) : low;
      high = place < 3 ? high : cross(high, ten);
      number =
          call(
              Operators.ADD,
              number,
              call(Operators.MULTIPLY, digit, literal((long) Math.pow(10, place))));
    }
    return new Project(cross(high, low), List.of(N), List.of(number));
  }

  private static PlanNode cross(PlanNode left, PlanNode right) {
    return new Join(JoinKind.INNER, left, right, List.of(), Literal.TRUE);
  }

  /** Computes for years without giving a row. */
  static PlanNode endless() {
    return sum(numbers(16));
  }

  static PlanNode remote(SortKey... order) {
    return new RemoteSource(SOURCE, new StageId(1), List.of(N), false, List.of(order));
  }

  /** One column of another name. */
  static PlanNode sum(PlanNode input) {
    Symbol value = input.outputs().get(0);
    return new Aggregate(
        input,
        List.of(),
        List.of(AggregateCall.of(new Symbol("total", Type.BIGINT), "sum", value)));
  }

  /** One column of another name, which fails on reaching the number. */
  static PlanNode dividingByZeroAt(long number, PlanNode input) {
    Expr quotient =
        call(Operators.DIVIDE, literal(1), call(Operators.SUBTRACT, N, literal(number)));
    return new Project(input, List.of(new Symbol("quotient", Type.BIGINT)), List.of(quotient));
  }
}
