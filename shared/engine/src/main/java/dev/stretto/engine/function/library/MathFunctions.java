package dev.stretto.engine.function.library;

import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Numbers;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.util.List;

/** Rounding, powers, trigonometry and random numbers. Out of its domain a function gives NaN. */
final class MathFunctions extends LibraryChapter {
  MathFunctions() {
    super("Math");
    signs();
    rounding();
    powers();
    trigonometry();
    randomNumbers();
    scalar("nan() -> double", NAN).neverFails();
    scalar("infinity() -> double", "'Infinity'").neverFails();
    scalar("e() -> double", "'" + Math.E + "'").neverFails();
    scalar("pi() -> double", "pi()").neverFails();
    scalar("is_nan(double) -> boolean", "isnan($0)").neverFails();
    scalar("is_finite(double) -> boolean", "isfinite($0)").neverFails();
    scalar("is_infinite(double) -> boolean", "isinf($0)").neverFails();
    computed(
        "to_base(bigint, bigint) -> varchar(64)", a -> Numbers.toBase(a.bigint(0), a.bigint(1)));
    computed("from_base(varchar, bigint) -> bigint", a -> Numbers.fromBase(a.text(0), a.bigint(1)));
  }

  private void signs() {
    scalar("abs(T:integral) -> T", "abs($0)");
    scalar("abs(decimal(p,s)) -> decimal(p,s)", "abs($0)").neverFails();
    scalar("abs(T:floating) -> T", "abs($0)").neverFails();
    scalar("sign(T:integral) -> T", "sign($0)").neverFails();
    scalar("sign(decimal) -> decimal(1,0)", "sign($0)").neverFails();
    scalar("sign(T:floating) -> T", choose("isnan($0) OR $0 = 0", "$0", "sign($0)")).neverFails();
    scalar("mod(T:integral, T) -> T", MathFunctions::modulus);
    scalar("mod(decimal, decimal) -> decimal", MathFunctions::modulus)
        .returning(
            types ->
                FunctionTable.call(
                        Operators.MODULUS,
                        new Expr.Literal(types.get(0), null),
                        new Expr.Literal(types.get(1), null))
                    .type());
    scalar("mod(T:floating, T) -> T", MathFunctions::modulus).neverFails();
  }

  private static String modulus(Invocation call) {
    return call.call(Operators.MODULUS, call.value(0), call.value(1));
  }

  private void rounding() {
    for (String names : List.of("ceil|ceiling", "floor", "round")) {
      String sql = names.replace("|ceiling", "") + "($0)";
      scalar(names + "(T:integral) -> T", "$0").neverFails();
      scalar(names + "(decimal) -> decimal", sql)
          .returning(types -> decimal(whole(types.get(0)) + Math.min(1, types.get(0).scale()), 0))
          .neverFails();
      scalar(names + "(T:floating) -> T", names.equals("round") ? roundFloating("1") : sql)
          .neverFails();
    }
    // Presto leaves an integer as it is, even for negative digits.
    scalar("round(T:integral, integer) -> T", call -> strict(call, "$0")).neverFails();
    scalar("round(decimal, integer) -> decimal", MathFunctions::roundDecimal)
        .returning(types -> decimal(types.get(0).precision() + 1, types.get(0).scale()));
    scalar("round(T:floating, integer) -> T", roundFloating("pow(10, $1)")).neverFails();
    scalar("truncate(decimal) -> decimal", "trunc($0)")
        .returning(types -> decimal(Math.max(1, whole(types.get(0))), 0))
        .neverFails();
    scalar("truncate(T:floating) -> T", "trunc($0)").neverFails();
    scalar("truncate(decimal(p,s), integer) -> decimal(p,s)", call -> rescale(call, "$0", false))
        .neverFails();
    computed(
        "truncate(real, integer) -> real", a -> Numbers.truncateReal(a.number(0), a.bigint(1)));
    computed(
        "truncate(double, integer) -> double", a -> Numbers.truncate(a.number(0), a.bigint(1)));
    helper(
        "java_rescale(varchar, bigint, boolean) -> varchar",
        a -> Numbers.rescale(a.text(0), a.bigint(1), a.bool(2)));
  }

  /** Presto rounds the scaled value to a bigint, which clips it, and has no negative zero. */
  private static String roundFloating(String factor) {
    return ("CASE WHEN abs(%2$s) < %3$s THEN round(%2$s) / %1$s WHEN isfinite($0) THEN sign($0) * %3$s / %1$s WHEN %1$s IS NOT NULL THEN $0 END")
        .formatted(factor, "(CAST($0 AS DOUBLE) + 0) * " + factor, "9223372036854775808e0");
  }

  /** Presto gives zero, and does not round up, when none of the type's digits is kept. */
  private static String roundDecimal(Invocation call) {
    String kept = "CASE WHEN $1 <= " + -whole(call.type(0)) + " THEN $0 - $0 ELSE $0 END";
    return rescale(call, SqlText.cast(kept, call.type(0)), true);
  }

  /** DuckDB takes only a constant count of digits for a decimal. */
  private static String rescale(Invocation call, String value, boolean round) {
    return call.literal(1)
        .filter(digits -> Integer.parseInt(digits) >= 0)
        .map(digits -> (round ? "round(" : "trunc(") + value + ", " + digits + ")")
        .orElse("java_rescale(CAST(" + value + " AS VARCHAR), $1, " + round + ")");
  }

  private static int whole(Type decimal) {
    return decimal.precision() - decimal.scale();
  }

  private static Type decimal(int precision, int scale) {
    return Type.decimal(Math.min(Coercions.MAX_DECIMAL_DIGITS, precision), scale);
  }

  private void powers() {
    ofDouble("sqrt", choose("$0 < 0", NAN, "sqrt($0)"));
    ofDouble("exp", "exp($0)");
    ofDouble("ln", logarithm("ln($0)"));
    ofDouble("log2", logarithm("ln($0) / ln(2)"));
    ofDouble("log10", logarithm("log10($0)"));
    computed("cbrt(double) -> double", a -> Math.cbrt(a.number(0))).neverFails();
    scalar(
            "power|pow(double, double) -> double",
            choose("NOT isfinite($1) AND abs($0) = 1", NAN, "pow($0, $1)"))
        .neverFails();
  }

  private static String logarithm(String sql) {
    return choose("$0 <= 0", choose("$0 = 0", "CAST('-Infinity' AS DOUBLE)", NAN), sql);
  }

  private void trigonometry() {
    List.of("sin", "cos", "tan").forEach(f -> ofDouble(f, choose("isinf($0)", NAN, f + "($0)")));
    List.of("asin", "acos").forEach(f -> ofDouble(f, choose("abs($0) > 1", NAN, f + "($0)")));
    List.of("atan", "cosh", "tanh", "degrees", "radians").forEach(f -> ofDouble(f, f + "($0)"));
    scalar("atan2(double, double) -> double", "atan2($0, $1)").neverFails();
  }

  private void ofDouble(String name, String template) {
    scalar(name + "(double) -> double", template).neverFails();
  }

  private void randomNumbers() {
    scalar("random|rand() -> double", "random()").nondeterministic().neverFails();
    scalar(
            "random|rand(T:integral) -> T",
            call -> unless(call, "$0 <= 0", "bound must be positive", "floor(random() * $0)"))
        .nondeterministic();
    // The argument is ignored: it keeps DuckDB from calling the function just once.
    String secure = "java_secure_random(random())";
    helper("java_secure_random(double) -> double", a -> Numbers.secureRandom());
    scalar("secure_random|secure_rand() -> double", secure).nondeterministic();
    scalar(
            "secure_random|secure_rand(T:tinyint|smallint|integer|bigint|double, T) -> T",
            call ->
                unless(
                    call,
                    "$0 >= $1",
                    "upper bound must be greater than lower bound",
                    call.type(0).isIntegral()
                        ? "$0 + CAST(floor(" + secure + " * (CAST($1 AS HUGEINT) - $0)) AS HUGEINT)"
                        : "$0 + " + secure + " * ($1 - $0)"))
        .nondeterministic();
  }
}
