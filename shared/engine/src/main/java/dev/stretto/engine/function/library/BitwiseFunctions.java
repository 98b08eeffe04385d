package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Invocation;
import dev.stretto.engine.function.library.eval.Numbers;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;

/** Two's complement operations. DuckDB's own shifts refuse to overflow. */
final class BitwiseFunctions extends LibraryChapter {
  BitwiseFunctions() {
    super("Bitwise");
    scalar("bitwise_and(bigint, bigint) -> bigint", "$0 & $1").neverFails();
    scalar("bitwise_or(bigint, bigint) -> bigint", "$0 | $1").neverFails();
    scalar("bitwise_xor(bigint, bigint) -> bigint", "xor($0, $1)").neverFails();
    scalar("bitwise_not(bigint) -> bigint", "~ $0").neverFails();
    computed(
        "bit_count(bigint, bigint) -> bigint", a -> Numbers.bitCount(a.bigint(0), a.bigint(1)));
    computed(
        "bitwise_shift_left(bigint, bigint, bigint) -> bigint",
        a -> Numbers.shiftLeftWithin(a.bigint(0), a.bigint(1), a.bigint(2)));
    computed(
        "bitwise_logical_shift_right(bigint, bigint, bigint) -> bigint",
        a -> Numbers.shiftRightWithin(a.bigint(0), a.bigint(1), a.bigint(2)));
    computed(
        "bitwise_arithmetic_shift_right(bigint, bigint) -> bigint",
        a -> Numbers.shiftRightSigned(a.bigint(0), a.bigint(1)));
    scalar("bitwise_left_shift(T:integral, integer) -> T", call -> shift("left", call));
    scalar("bitwise_right_shift(T:integral, integer) -> T", call -> shift("right", call));
    scalar(
            "bitwise_right_shift_arithmetic(T:integral, integer) -> T",
            "CAST($0 AS BIGINT) >> " + choose("$1 NOT BETWEEN 0 AND 63", "63", "$1"))
        .neverFails();
    int wordShift = Integer.numberOfTrailingZeros(Operators.WORD_BITS);
    scalar(Operators.WORD_NUMBER + "(bigint) -> bigint", "$0 >> " + wordShift).neverFails();
    scalar(
            Operators.WORD_BIT + "(bigint) -> bigint",
            "CAST(1 AS BIGINT) << ($0 & " + (Operators.WORD_BITS - 1) + ")")
        .neverFails();
    scalar(Operators.WORD_SIZE + "(bigint) -> bigint", "bit_count($0)").neverFails();
    helper(
        "java_shift_left(bigint, bigint, bigint) -> bigint",
        a -> Numbers.shiftLeft(a.bigint(0), a.bigint(1), a.bigint(2)));
    helper(
        "java_shift_right(bigint, bigint, bigint) -> bigint",
        a -> Numbers.shiftRight(a.bigint(0), a.bigint(1), a.bigint(2)));
  }

  static int bits(Type integral) {
    return switch (integral.kind()) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INTEGER -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  private static String shift(String direction, Invocation call) {
    return "java_shift_" + direction + "($0, $1, " + bits(call.type(0)) + ")";
  }
}
