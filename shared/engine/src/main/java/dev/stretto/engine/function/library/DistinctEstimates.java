package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Hashes;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/**
 * approx_distinct, with Presto's HyperLogLog estimate.
 *
 * <p>DuckDB takes no aggregates from Java, so a sketch is a list of the entries that {@link Hashes}
 * makes. As in Presto, a few entries are simply counted. Past that only each one's bucket and run
 * of zeros matter, which together are its register.
 */
final class DistinctEstimates extends LibraryChapter {
  static final String TITLE = "Approximate aggregate";

  private static final String DEFAULT_ERROR = "0.023";

  DistinctEstimates() {
    super(TITLE);
    for (String error : List.of("", ", double")) {
      aggregate("approx_distinct(T" + error + ") -> bigint", DistinctEstimates::whole)
          .splitting(DistinctEstimates::split);
    }
    computed("$bucket_bits(double) -> bigint", a -> Hashes.bucketBits(a.number(0)));
    computed("$sketch_entry(bigint, bigint) -> bigint", a -> Hashes.entry(a.bigint(0), a.bigint(1)))
        .neverFails();
    aggregate("$sketch(bigint, bigint) -> array(bigint)", DistinctEstimates::sketch);
    scalar(
            "$estimate(array(bigint), bigint) -> bigint",
            call -> estimate("coalesce(list_unique($0), 0)", "$0", "$1"))
        .neverFails();
    helper(
        "java_estimate(varchar, bigint) -> bigint", a -> Hashes.estimate(a.text(0), a.bigint(1)));
  }

  private static String whole(Invocation call) {
    Expr bucketBits = bucketBits(call::argument, call.size());
    String bits = call.print(bucketBits);
    String entry = call.print(entry(call.argument(0), bucketBits));
    return estimate("@count(DISTINCT " + entry + ")", registers(entry, bits), "@max(" + bits + ")");
  }

  private static Expr split(AggregateSteps steps) {
    Expr bits = bucketBits(steps::argument, steps.size());
    return FunctionTable.call(
        "$estimate",
        steps.concatenate(steps.partial("$sketch", entry(steps.argument(0), bits), bits)),
        steps.of("max", bits));
  }

  private static Expr bucketBits(IntFunction<Expr> argument, int arguments) {
    return FunctionTable.call(
        "$bucket_bits",
        arguments == 2 ? argument.apply(1) : new Literal(Type.DOUBLE, DEFAULT_ERROR));
  }

  private static Expr entry(Expr value, Expr bits) {
    return FunctionTable.call("$sketch_entry", FunctionTable.call("$xxhash", value), bits);
  }

  /** One entry more than can be counted, and with them each bucket's highest register. */
  private static String sketch(Invocation call) {
    return call.let(
        "{'first': @min(DISTINCT $0, %s + 1), 'most': %s, 'all': %s}"
            .formatted(mostCounted("$1"), mostCounted("@max($1)"), registers("$0", "$1")),
        group ->
            choose(
                "len(%1$s.first) > %1$s.most".formatted(group),
                group
                    + ".first || "
                    + call.let(
                        "list_sort(" + group + ".all)",
                        sorted ->
                            "list_filter(%1$s, lambda #r, #i: #r >> %2$d IS DISTINCT FROM %1$s[#i + 1] >> %2$d)"
                                .formatted(sorted, Hashes.RUN_BITS)),
                group + ".first"));
  }

  private static String registers(String entry, String bits) {
    return "@list(DISTINCT %s & ~ ((CAST(1 AS BIGINT) << (32 - %s)) - %d))"
        .formatted(entry, bits, 1 << Hashes.RUN_BITS);
  }

  private static String estimate(String count, String entries, String bits) {
    return choose(
        count + " > " + mostCounted(bits),
        "java_estimate(" + joined(entries) + ", " + bits + ")",
        count);
  }

  /** Presto's list of entries grows ten at a time, until it would be larger than the buckets. */
  private static String mostCounted(String bits) {
    return "(((1 << %s) // 8 + 3) // 10 * 10 + 1)".formatted(bits);
  }
}
