package dev.stretto.engine.function.library.eval;

import dev.stretto.model.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sums of an array's prefixes, which DuckDB could find only by adding each up anew. */
public final class RunningSums {
  private RunningSums() {}

  /** Takes and gives numbers as text. Every sum from the first NULL on is NULL. */
  public static List<@Nullable String> of(String numbersAsJson, Type.Kind kind) {
    String[] numbers = JsonText.argument(numbersAsJson, String[].class);
    String[] sums = new String[numbers.length];
    for (int i = 0; i < numbers.length && numbers[i] != null; i++) {
      sums[i] = i == 0 ? numbers[0] : add(sums[i - 1], numbers[i], kind);
    }
    return Arrays.asList(sums);
  }

  private static String add(String left, String right, Type.Kind kind) {
    return switch (kind) {
      case REAL ->
          Float.toString((float) Arguments.floating(left) + (float) Arguments.floating(right));
      case DOUBLE -> Double.toString(Arguments.floating(left) + Arguments.floating(right));
      default -> new BigDecimal(left).add(new BigDecimal(right)).toPlainString();
    };
  }
}
