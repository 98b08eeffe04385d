package dev.stretto.engine.function.library.eval;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.Combinations;
import org.apache.commons.math3.util.CombinatoricsUtils;

/** Lists of positions, counted from one, by which SQL then picks an array's elements. */
public final class Orderings {
  private static final int MAX_COMBINATION_SIZE = 5;
  private static final int MAX_COMBINED_ELEMENTS = 100_000;

  private Orderings() {}

  /** A stable sort, given a square table of {@code <}, {@code =} and {@code >}, row by row. */
  public static List<Integer> sortOrder(String verdicts) {
    int size = (int) Math.round(Math.sqrt(verdicts.length()));
    Comparator<Integer> comparator =
        (left, right) -> {
          int verdict = "<=>".indexOf(verdicts.charAt((left - 1) * size + right - 1));
          Arguments.require(verdict >= 0, "Lambda comparator must return either -1, 0, or 1");
          return verdict - 1;
        };
    return Arguments.checked(
        () -> IntStream.rangeClosed(1, size).boxed().sorted(comparator).toList());
  }

  public static List<int[]> combinations(long elements, long size) {
    Arguments.require(
        size >= 0 && size <= MAX_COMBINATION_SIZE,
        "combination size must be between 0 and " + MAX_COMBINATION_SIZE + ": " + size);
    List<int[]> all = new ArrayList<>();
    if (size <= elements) {
      Arguments.require(
          CombinatoricsUtils.binomialCoefficientDouble((int) elements, (int) size) * size
              <= MAX_COMBINED_ELEMENTS,
          "combinations exceed max size");
      for (int[] chosen : new Combinations((int) elements, (int) size)) {
        all.add(Arrays.stream(chosen).map(index -> index + 1).toArray());
      }
    }
    return all;
  }
}
