package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import dev.stretto.engine.function.Invocation;
import dev.stretto.model.error.ErrorCode;
import java.util.List;

/** Ranking and value functions. */
final class WindowFunctions extends Chapter {
  WindowFunctions() {
    super("Window");
    window("row_number() -> bigint", call -> "@row_number()").orderSensitive();
    window("rank() -> bigint", call -> "@rank()");
    window("dense_rank() -> bigint", call -> "@dense_rank()");
    window("percent_rank() -> double", call -> "@percent_rank()");
    window("cume_dist() -> double", call -> "@cume_dist()");
    window("ntile(bigint) -> bigint", call -> "@ntile(" + atLeast(call, 0, 1, "Buckets") + ")")
        .orderSensitive();
    window("first_value(T) -> T", call -> "@first_value($0)").orderSensitive();
    window("last_value(T) -> T", call -> "@last_value($0)").orderSensitive();
    window(
            "nth_value(T, bigint) -> T",
            call -> "@nth_value($0, " + atLeast(call, 1, 1, "Offset") + ")")
        .orderSensitive();
    for (String name : List.of("lag", "lead")) {
      window(name + "(T) -> T", call -> "@" + name + "($0)").orderSensitive();
      window(name + "(T, bigint) -> T", call -> shifted(call, name, "")).orderSensitive();
      window(name + "(T, bigint, T) -> T", call -> shifted(call, name, ", $2")).orderSensitive();
    }
  }

  private static String shifted(Invocation call, String name, String fallback) {
    String offset = atLeast(call, 1, 0, "Offset");
    return offset.equals("$1")
        ? "@" + name + "($0, $1" + fallback + ")"
        : "CASE WHEN $1 IS NOT NULL THEN @"
            + name
            + "($0, coalesce("
            + offset
            + ", 0)"
            + fallback
            + ") END";
  }

  private static String atLeast(Invocation call, int position, int least, String what) {
    String value = "$" + position;
    if (call.literal(position).filter(text -> Long.parseLong(text) >= least).isPresent()) {
      return value;
    }
    return "CASE WHEN %s < %d THEN %s ELSE %1$s END"
        .formatted(
            value,
            least,
            fail(ErrorCode.INVALID_FUNCTION_ARGUMENT, what + " must be at least " + least));
  }
}
