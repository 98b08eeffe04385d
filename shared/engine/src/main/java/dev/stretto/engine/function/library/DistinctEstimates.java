package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Sketches;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import io.airlift.slice.Murmur3Hash128;
import io.airlift.slice.Slices;
import java.util.List;
import java.util.function.IntFunction;

/**
 * approx_distinct and the HyperLogLog type, with Presto's estimates.
 *
 * <p>DuckDB takes no aggregates from Java, so a sketch is a list of the entries that {@link
 * Sketches} makes. As in Presto, a few entries are simply counted. Past that only each one's bucket
 * and run of zeros matter, which together are its register.
 */
final class DistinctEstimates extends LibraryChapter {
  static final String TITLE = "Approximate aggregate";

  private static final String COUNT_ERROR = "0.023";
  private static final String SET_ERROR = "0.01625";

  DistinctEstimates() {
    super(TITLE);
    for (String error : List.of("", ", double")) {
      aggregate("approx_distinct(T" + error + ") -> bigint", DistinctEstimates::whole)
          .splitting(DistinctEstimates::split);
    }
    computed("$bucket_bits(double) -> bigint", a -> Sketches.bucketBits(a.number(0)));
    computed(
            "$sketch_entry(bigint, bigint) -> bigint",
            a -> Sketches.entry(a.bigint(0), a.bigint(1)))
        .neverFails();
    aggregate("$sketch(bigint, bigint) -> array(bigint)", call -> sketch(call, "$0", "$1"));
    scalar(
            "$estimate(array(bigint), bigint) -> bigint",
            call -> estimate("coalesce(list_unique($0), 0)", "$0", "$1"))
        .neverFails();
    helper(
        "java_estimate(varchar, bigint) -> bigint", a -> Sketches.estimate(a.text(0), a.bigint(1)));
    building();
    storedSketches();
  }

  private void building() {
    for (String error : List.of("", ", double")) {
      aggregate(
              "approx_set(T:bigint|double|varchar" + error + ") -> hyperloglog",
              DistinctEstimates::wholeSet)
          .splitting(DistinctEstimates::splitSet);
    }
    computed(
            "$stored_entry(bigint, bigint) -> bigint",
            a -> Sketches.storedEntry(Murmur3Hash128.hash64(a.bigint(0)), a.bigint(1)))
        .neverFails();
    computed(
            "$stored_entry(varchar, bigint) -> bigint",
            a ->
                Sketches.storedEntry(
                    Murmur3Hash128.hash64(Slices.utf8Slice(a.text(0))), a.bigint(1)))
        .neverFails();
    scalar("$store(array(bigint), bigint) -> hyperloglog", call -> store("$0", "$1")).neverFails();
    helper(
        "java_store(varchar, bigint, boolean) -> varchar",
        a -> Sketches.store(a.text(0), a.bigint(1), a.bool(2)));
    String empty = "unhex(java_store('', %s, false))";
    scalar(
            "empty_approx_set() -> hyperloglog",
            call -> empty.formatted(call.call("$bucket_bits", new Literal(Type.DOUBLE, SET_ERROR))))
        .neverFails();
    scalar(
        "empty_approx_set(double) -> hyperloglog",
        call -> empty.formatted(call.call("$bucket_bits", call.value(0))));
  }

  private void storedSketches() {
    cast("(hyperloglog) -> varbinary", "$0").neverFails();
    cast("(varbinary) -> hyperloglog", "$0").neverFails();
    computed("cardinality(hyperloglog) -> bigint", a -> Sketches.cardinality(a.text(0)));
    aggregate(
            "merge(hyperloglog) -> hyperloglog", "unhex(java_merge_sketches(@string_agg(hex($0))))")
        .splitting(AggregateSteps::twice);
    scalar(
        "merge_hll(array(hyperloglog)) -> hyperloglog",
        "unhex(java_merge_sketches(" + joined("list_transform($0, lambda #s: hex(#s))") + "))");
    helper("java_merge_sketches(varchar) -> varchar", a -> Sketches.merge(a.text(0)));
  }

  private static String wholeSet(Invocation call) {
    Expr bits = bucketBits(call::argument, call.size(), SET_ERROR);
    String sketch = sketch(call, call.print(storedEntry(call.argument(0), bits)), call.print(bits));
    return call.let(
        "{'entries': " + sketch + ", 'bits': @max(" + call.print(bits) + ")}",
        group -> store(group + ".entries", group + ".bits"));
  }

  private static Expr splitSet(AggregateSteps steps) {
    Expr bits = bucketBits(steps::argument, steps.size(), SET_ERROR);
    return finish(steps, "$store", storedEntry(steps.argument(0), bits), bits);
  }

  private static Expr storedEntry(Expr value, Expr bits) {
    return FunctionTable.call(
        "$stored_entry",
        value.type().isFloating() ? FunctionTable.call(Operators.BITS, value) : value,
        bits);
  }

  private static String store(String entries, String bits) {
    return "unhex(java_store(%s, %s, list_unique(%s) > %s))"
        .formatted(joined(entries), bits, entries, mostCounted(bits));
  }

  private static Expr finish(AggregateSteps steps, String function, Expr entry, Expr bits) {
    return FunctionTable.call(
        function, steps.concatenate(steps.partial("$sketch", entry, bits)), steps.of("max", bits));
  }

  private static String whole(Invocation call) {
    Expr bucketBits = bucketBits(call::argument, call.size(), COUNT_ERROR);
    String bits = call.print(bucketBits);
    String entry = call.print(entry(call.argument(0), bucketBits));
    return estimate("@count(DISTINCT " + entry + ")", registers(entry, bits), "@max(" + bits + ")");
  }

  private static Expr split(AggregateSteps steps) {
    Expr bits = bucketBits(steps::argument, steps.size(), COUNT_ERROR);
    return finish(steps, "$estimate", entry(steps.argument(0), bits), bits);
  }

  private static Expr bucketBits(IntFunction<Expr> argument, int arguments, String defaultError) {
    return FunctionTable.call(
        "$bucket_bits",
        arguments == 2 ? argument.apply(1) : new Literal(Type.DOUBLE, defaultError));
  }

  private static Expr entry(Expr value, Expr bits) {
    return FunctionTable.call("$sketch_entry", FunctionTable.call("$xxhash", value), bits);
  }

  /** One entry more than can be counted, and with them each bucket's highest register. */
  private static String sketch(Invocation call, String entry, String bits) {
    return call.let(
        "{'first': @min(DISTINCT %s, %s + 1), 'most': %s, 'all': %s}"
            .formatted(
                entry,
                mostCounted(bits),
                mostCounted("@max(" + bits + ")"),
                registers(entry, bits)),
        group ->
            choose(
                "len(%1$s.first) > %1$s.most".formatted(group),
                group
                    + ".first || "
                    + call.let(
                        "list_sort(" + group + ".all)",
                        sorted ->
                            "list_filter(%1$s, lambda #r, #i: #r >> %2$d IS DISTINCT FROM %1$s[#i + 1] >> %2$d)"
                                .formatted(sorted, Sketches.RUN_BITS)),
                group + ".first"));
  }

  private static String registers(String entry, String bits) {
    return "@list(DISTINCT %s & (4294967296 - (CAST(1 AS BIGINT) << (32 - %s)) + %d))"
        .formatted(entry, bits, (1 << Sketches.RUN_BITS) - 1);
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
