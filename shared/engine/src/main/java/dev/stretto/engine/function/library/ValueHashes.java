package dev.stretto.engine.function.library;

import dev.stretto.engine.function.AggregateSteps;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Hashes;
import dev.stretto.engine.type.Coercions;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import io.airlift.slice.XxHash64;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Presto's two hashes of a value, and the checksum, which is a multiple of the sum of one of them.
 */
final class ValueHashes extends LibraryChapter {

  private static final String DIGITS = "replace(CAST($0 AS VARCHAR), '.', '')";

  ValueHashes() {
    super("Aggregate");
    scalar("$hash(T) -> bigint", ValueHashes::hash).neverFails();
    scalar("$xxhash(T) -> bigint", ValueHashes::xxHash).neverFails();
    // A NULL counts as a hash of one.
    Function<Expr, Expr> term =
        value ->
            new Call(
                Operators.COALESCE,
                List.of(FunctionTable.call("$hash", value), new Literal(Type.BIGINT, "1")),
                Type.BIGINT);
    String sum = "((@sum(%s) + 9223372036854775808) & 18446744073709551615) - 9223372036854775808";
    aggregate("$wrapping_sum(bigint) -> bigint", sum.formatted("$0"))
        .splitting(AggregateSteps::twice);
    computed("$checksum(bigint) -> varbinary", a -> Hashes.checksum(a.bigint(0)));
    aggregate(
            "checksum(T) -> varbinary",
            call ->
                call.call(
                    "$checksum",
                    call.value(
                        SqlText.cast(
                            sum.formatted(call.print(term.apply(call.value(0)))), Type.BIGINT),
                        Type.BIGINT)))
        .splitting(
            steps ->
                FunctionTable.call(
                    "$checksum", steps.of("$wrapping_sum", term.apply(steps.argument(0)))));
    helper("java_mix(bigint) -> bigint", a -> Hashes.mix(a.bigint(0)));
    helper("java_real_bits(real) -> bigint", a -> Float.floatToIntBits((float) a.number(0)));
    helper("java_hash_decimal(varchar) -> bigint", a -> Hashes.hashDecimal(a.text(0)));
    helper(
        "java_hash_parts(varchar, bigint) -> bigint", a -> Hashes.combine(a.text(0), a.bigint(1)));
    helper("java_xxhash(bigint) -> bigint", a -> XxHash64.hash(a.bigint(0)));
    helper("java_xxhash_decimal(varchar) -> bigint", a -> Hashes.xxHashDecimal(a.text(0)));
    helper("java_xxhash_hex(varchar) -> bigint", a -> Hashes.xxHash(bytes(a, 0)));
    helper(
        "java_xxhash_text(varchar) -> bigint",
        a -> Hashes.xxHash(a.text(0).getBytes(StandardCharsets.UTF_8)));
  }

  private static String hash(Invocation call) {
    Type type = call.type(0);
    ListSql lists = new ListSql(call);
    return switch (type.kind()) {
      case UNKNOWN, BOOLEAN -> "CASE WHEN $0 THEN 1231 WHEN NOT $0 THEN 1237 END";
      case CHAR, VARCHAR, JSON, VARBINARY, UUID, IPADDRESS, IPPREFIX, HYPERLOGLOG -> xxHash(call);
      case DECIMAL -> isShort(type) ? asLong(call) : "java_hash_decimal(" + DIGITS + ")";
      case ARRAY ->
          combine(call, lists.transform("$0", each -> part(call, each, type.element())), 31);
      case MAP ->
          combine(
              call,
              lists.transform(
                  "map_entries($0)",
                  entry ->
                      "xor(%s, %s)"
                          .formatted(
                              part(call, entry + ".key", type.key()),
                              part(call, entry + ".value", type.value()))),
              1);
      case ROW ->
          combine(
              call,
              IntStream.range(0, type.fields().size())
                  .mapToObj(
                      i ->
                          part(
                              call,
                              "struct_extract($0, '" + SqlText.field(i) + "')",
                              type.fields().get(i).type()))
                  .collect(Collectors.joining(", ", "[1, ", "]")),
              31);
      default -> "java_mix(" + asLong(call) + ")";
    };
  }

  private static String part(Invocation call, String value, Type type) {
    return "coalesce(" + call.call("$hash", call.value(value, type)) + ", 0)";
  }

  private static String combine(Invocation call, String hashes, int multiplier) {
    return strict(call, "java_hash_parts(" + ListSql.join(hashes, "','") + ", " + multiplier + ")");
  }

  private static String xxHash(Invocation call) {
    return switch (call.type(0).kind()) {
      case CHAR, VARCHAR, JSON -> "java_xxhash_text($0)";
      case VARBINARY, IPADDRESS, IPPREFIX, HYPERLOGLOG -> "java_xxhash_hex(hex($0))";
      case UUID -> "java_xxhash_hex(hex(" + call.cast("$0", call.type(0), Type.VARBINARY) + "))";
      case DECIMAL ->
          isShort(call.type(0))
              ? "java_xxhash(" + asLong(call) + ")"
              : "java_xxhash_decimal(" + DIGITS + ")";
      // Presto has no such hash for these.
      case ARRAY, MAP, ROW ->
          strict(
              call,
              "java_xxhash(CAST(hash("
                  + new ListSql(call).key("$0", call.type(0))
                  + ") >> 1 AS BIGINT))");
      default -> "java_xxhash(" + asLong(call) + ")";
    };
  }

  /** The 64 bits in which Presto holds the value. */
  private static String asLong(Invocation call) {
    return switch (call.type(0).kind()) {
      case REAL -> "java_real_bits($0)";
      case DOUBLE -> call.call(Operators.BITS, call.value(0));
      case DECIMAL -> SqlText.cast(DIGITS, Type.BIGINT);
      case DATE -> "($0 - DATE '1970-01-01')";
      case TIME, TIMESTAMP, TIME_WITH_TIME_ZONE, TIMESTAMP_WITH_TIME_ZONE ->
          Moment.of(call, 0).millis();
      default -> SqlText.cast("$0", Type.BIGINT);
    };
  }

  private static boolean isShort(Type decimal) {
    return decimal.precision() <= Coercions.SHORT_DECIMAL_DIGITS;
  }
}
