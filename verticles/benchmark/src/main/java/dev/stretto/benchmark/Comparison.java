package dev.stretto.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints a Markdown table with a figure for each target, and each other target's ratio to the
 * first.
 */
final class Comparison {
  Comparison(String heading, List<Target> targets) {
    List<String> names = targets.stream().map(Target::name).toList();
    print(
        heading,
        Stream.concat(
            names.stream(), names.stream().skip(1).map(name -> name + " / " + names.get(0))));
    print("---", Stream.generate(() -> "---:").limit(2L * names.size() - 1));
  }

  void row(String label, double[] figures) {
    print(
        label,
        Stream.concat(
            Arrays.stream(figures).mapToObj(Comparison::format),
            Arrays.stream(figures).skip(1).mapToObj(figure -> format(figure / figures[0]))));
  }

  private static String format(double figure) {
    return String.format(Locale.ROOT, figure < 100 ? "%.2f" : "%.0f", figure);
  }

  private static void print(String label, Stream<String> cells) {
    System.out.println(cells.collect(Collectors.joining(" | ", "| " + label + " | ", " |")));
  }
}
