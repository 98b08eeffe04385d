package dev.stretto.engine.function.core;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** Sums and averages. */
final class Sums extends Chapter {
  Sums() {
    super("Aggregate");
    aggregate("sum(T:bigint|double|interval_ds|interval_ym) -> T", "@sum($0)")
        .splitting(AggregateSteps::twice);
    aggregate("sum(real) -> real", call -> call.cast("@sum($0)", Type.DOUBLE, Type.REAL))
        .splitting(steps -> Exprs.cast(doubleSum(steps), Type.REAL));
    aggregate("sum(decimal) -> decimal", call -> checked(call, decimalSum(call)))
        .returning(types -> sumType(types.get(0)))
        .splitting(AggregateSteps::twice);
    aggregate("avg(bigint) -> double", "@avg($0)").splitting(Sums::splitAverage);
    aggregate("avg(T:floating) -> T", "@avg($0)").splitting(Sums::splitAverage);
    aggregate("avg(T:interval_ds|interval_ym) -> T", "floor(@avg($0) + 0.5)")
        .splitting(
            steps ->
                new Call(
                    "$nearest",
                    List.of(steps.of("avg", FunctionTable.call("$units", steps.argument(0)))),
                    steps.resultType()));
    scalar("$units(T:interval_ds|interval_ym) -> bigint", "$0").neverFails();
    scalar("$nearest(double) -> bigint", "floor($0 + 0.5)");
    aggregate(
            "avg(decimal(p,s)) -> decimal(p,s)",
            call ->
                call.print(
                    decimalAverage(
                        call.value(decimalSum(call), sumType(call.type(0))),
                        call.value("@count($0)", Type.BIGINT),
                        call.resultType())))
        .splitting(
            steps ->
                decimalAverage(
                    steps.merge("sum", steps.partial("sum", steps.argument(0))),
                    count(steps),
                    steps.resultType()));
  }

  private static Type sumType(Type term) {
    return Type.decimal(Coercions.MAX_DECIMAL_DIGITS, term.scale());
  }

  /** Adds up in 64 bits the terms that fit them, and in 128 only the others. */
  private static String decimalSum(Invocation call) {
    return new NarrowDecimals(call)
        .print(call.argument(0))
        .map(narrow -> call.attemptPerRow(narrow, 0))
        .map(
            narrow ->
                "coalesce(%1$s + %2$s, %1$s, %2$s)"
                    .formatted(
                        "@sum(" + narrow + ")",
                        "@sum(CASE WHEN " + narrow + " IS NULL THEN $0 END)"))
        .orElse("@sum($0)");
  }

  /** DuckDB lets a sum outgrow 38 digits while it fits 128 bits. */
  private static String checked(Invocation call, String sum) {
    Type type = call.resultType();
    if (call.type(0).precision() < type.precision() || !sum.startsWith("@")) {
      return sum;
    }
    String most =
        new BigDecimal("9".repeat(type.precision())).movePointLeft(type.scale()).toPlainString();
    return "CASE WHEN abs(%s) > %s THEN %s ELSE %1$s END"
        .formatted(
            sum,
            SqlText.literal(new Literal(type, most)),
            fail(ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow"));
  }

  private static Expr decimalAverage(Expr sum, Expr count, Type type) {
    return new Call("$decimal_average", List.of(sum, count), type);
  }

  private static Expr splitAverage(AggregateSteps steps) {
    return Exprs.cast(
        FunctionTable.call(Operators.DIVIDE, doubleSum(steps), count(steps)), steps.resultType());
  }

  private static Expr doubleSum(AggregateSteps steps) {
    return steps.merge("sum", steps.partial("sum", Exprs.cast(steps.argument(0), Type.DOUBLE)));
  }

  private static Expr count(AggregateSteps steps) {
    return steps.merge("sum", steps.partial("count", steps.argument(0)));
  }
}
